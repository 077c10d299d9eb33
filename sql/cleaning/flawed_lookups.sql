-- The columns that have a spelling with a problem, each with its lookup and what that gives.
select distinct position, 'days', 'day' from days where problem is not null
union all
select distinct position, 'levels', 'level' from levels where problem is not null
union all
select distinct position, 'labels', 'label' from labels where problem is not null
