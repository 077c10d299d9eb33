-- Whose each version is, and the row that it came from. Given $ids, only the versions that have
-- one of them, and the current ones last.
select
    normalise_id(person_id) as person,
    normalise_id(record_id) as record,
    digest,
    file_row
from store.versions
join store.loads using (load_id)
{% if ids is defined %}
where person in (select unnest($ids::varchar[])) or record in (select unnest($ids::varchar[]))
order by is_current, version_id
{% endif %}
