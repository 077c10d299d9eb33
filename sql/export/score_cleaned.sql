-- The risks of the records in a scratch warehouse, in the files' order. A held record gets none.
-- Those that were borrowed from the site are left out.
select
    record_id,
    case when not is_held then risk end as risk,
    case when not is_held then tier end as tier
from ({{ select }})
join (from store.cohort where outcome = $outcome and version_id > 0) using (record_id)
order by arrival
