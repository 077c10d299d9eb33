-- Returns the size of each tier in each month to chart.
select
    period,
    sum(if(tier = 'high', records, 0)) as high,
    sum(if(tier = 'medium', records, 0)) as medium,
    sum(if(tier = 'low', records, 0)) as low
from tier_outcomes
where outcome = $outcome and period between $first and $last_sizable
group by period
order by period
