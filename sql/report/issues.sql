-- Returns the commonest data issues. Rare ones all show as "<10", so their order must not tell them apart.
select column_name, problem, count(*) as cells
from data_issues
group by column_name, problem
order by greatest(cells, 9) desc, column_name, problem
limit 8
