-- Whose each version is, and the row that it came from. The current ones come last.
select
    normalise_id(person_id) as person,
    normalise_id(record_id) as record,
    digest,
    file_row
from store.versions
join store.loads using (load_id)
order by is_current, version_id
