select record_id
from store.versions
where is_current
    and record_id in (select unnest($records::varchar[]))
    and person_id is not null
    and regexp_replace(person_id, '^(\d+)\.0+$', '\1') not in (select unnest($persons::varchar[]))
