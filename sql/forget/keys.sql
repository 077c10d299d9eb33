-- Whose each version is, and the row that it came from. The current ones come last.
select
    regexp_replace(person_id, '^(\d+)\.0+$', '\1') as person,
    regexp_replace(record_id, '^(\d+)\.0+$', '\1') as record,
    digest,
    file_row
from store.versions
join store.loads using (load_id)
order by is_current, version_id
