-- Returns the size of each tier in each month to chart.
select
    outcome,
    period,
    sum(if(tier = 'high', records, 0)) as high,
    sum(if(tier = 'medium', records, 0)) as medium,
    sum(if(tier = 'low', records, 0)) as low
from tier_outcomes
join ({% include "report/months.sql" %}) using (outcome)
where period between first_month and last_sizable
group by outcome, period
order by period
