select
    record_id,
    case when not is_held then risk end as risk,
    case when not is_held then tier end as tier
from ({{ select }})
join (from store.cohort where outcome = $outcome) using (record_id)
order by arrival
