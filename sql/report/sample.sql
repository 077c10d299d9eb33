-- Returns a seeded sample of the records, with some clipped features. Its values place the ends of the terms'
-- shapes, and go no further.
{% from "models/features.sql" import features %}
select record_id as " record", {{ features(fields, bounds) }}
from store.records
where hash(version_id) % (select count(*) // $size + 1 from store.versions)::ubigint = 0
    and record_id not in (select record_id from store.holds)
order by version_id
