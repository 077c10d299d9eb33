-- The usual shapes of the ids that tell people apart, with each digit as 9. A rare one is a slip.
-- A sample shows them as well as all would.
with drawn as materialized (
    select if($persons, person_id, record_id) as id
    from store.versions
    where hash(version_id) % (select 1 + count(*) // 50000 from store.versions)::ubigint = 0
)
select regexp_replace(id, '\d', '9', 'g') as shape
from drawn
where id is not null
group by shape
qualify count(*) >= 0.02 * sum(count(*)) over ()
