select
    period,
    sum(if(tier = 'high', records, 0)),
    sum(if(tier = 'medium', records, 0)),
    sum(if(tier = 'low', records, 0))
from tier_outcomes
where outcome = $outcome and period between $first and $last_sizable
group by period
order by period
