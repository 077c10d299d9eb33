-- Reads `counted_results`. Returns a seeded sample of the untested since a day, and how many there
-- are in all.
{% from "models/features.sql" import features %}
{% from "models/macros.sql" import untested %}
with untested as (
    select version_id, day, lot, count(*) over () as total
    from ({{ untested("(select $outcome::varchar as outcome, * from counted_results)", has_dates) }})
    where day >= $since
),
drawn as (select * from untested order by lot, version_id limit $most)
select record_id as " record", day as " day", total as " total", {{ features(fields) }}
from drawn
join store.versions using (version_id)
order by record_id
