-- A seeded sample of the untested since a day, and how many there are in all.
{% from "models/features.sql" import features %}
with untested as (
    select version_id, record_id, day, count(*) over () as total
    from store.untested
    where outcome = $outcome and day >= $since
),
drawn as (select * from untested order by hash(record_id), record_id limit $most)
select drawn.record_id as " record", day as " day", total as " total", {{ features(fields) }}
from drawn
join store.versions using (version_id)
order by drawn.record_id
