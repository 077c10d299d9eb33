-- Returns a seeded sample of the records, with some clipped features. Its values place the ends of the terms'
-- shapes, and go no further.
{% from "models/features.sql" import features %}
-- As a constant, the step is applied while the table is scanned.
set variable step = (select count(*) // $size + 1 from store.versions)::ubigint;

select record_id as " record", {{ features(fields, bounds) }}
from store.records
where hash(version_id) % getvariable('step') = 0
    and record_id not in (select record_id from store.holds)
order by version_id
