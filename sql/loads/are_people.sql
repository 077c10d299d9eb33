-- Reads a file's `ids`. Returns whether they are people's rather than records'. Where both are
-- numbered from 1 they fit either, but only a table of people has about one for each person.
with counted as (
    select
        count(distinct person_id) as people,
        count(*) as records,
        count(distinct person_id) filter (person_id in (from ids)) as people_named,
        count(*) filter (record_id in (from ids)) as records_named
    from store.versions
    where is_current
)
select people_named > records_named
    or people_named > people / 2 and people_named >= 0.9 * records_named and records_named < 0.9 * records
from counted
