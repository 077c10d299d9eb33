-- Reads monitoring's summary tables, and makes the internal views that choose their months.

-- Without dates, a record's day is the night that first saw it. Where a night was repeated, the
-- earlier runs count as the days before it, so that each run's records can be told from the last's.
create or replace view store.load_days as
select load_id, night + 1 - dense_rank() over (partition by night order by run_id desc nulls first)::integer as day
from store.load_nights
where load_id in (select distinct first_load_id from store.versions);

-- A month in the future with a handful of records is a mistyped date, not the newest month.
create or replace view store.real_periods as
select outcome, period
from store.balances
where records >= 30 or period <= (from store.tomorrow);

-- The months in which the tiers decided who was tested. The audit sample stands for the rest.
create or replace view store.audited_periods as
select distinct outcome, period from store.tallies where partial and period is not null;

create or replace view store.monthly_tallies as
select *, 'results' as basis from store.tallies where period is not null;

-- The 12 months up to the latest with results. Those in which a tier went wholly untested would
-- flatter the rest, so they count only if there are no others.
create or replace view store.recent_periods as
with judged as (
    select outcome, period, bool_and(fair) as fair, sum(results) as results
    from store.tallies
    semi join store.real_periods using (outcome, period)
    where subgroup is null
    group by outcome, period
    having sum(results) > 0
    qualify period > max(period) over (partition by outcome) - interval 12 months
),
fairest as (select * from judged qualify fair = max(fair) over (partition by outcome))
select outcome, period
from fairest
qualify sum(results) over (partition by outcome) >= {{ settings.monitoring.min_results }};

-- Until there are enough results, the cross-validation of the model in service stands in.
create or replace view store.recent_tallies as
select * replace (min(period) over (partition by outcome) as period), 'results' as basis
from store.tallies
semi join store.recent_periods using (outcome, period)
union all by name
select tallies.* replace (first_period as period), 'cross-validation' as basis
from store.tallies
join (select outcome, min(period) as first_period from store.balances group by outcome) using (outcome)
where period is null and outcome not in (select outcome from store.recent_periods);
