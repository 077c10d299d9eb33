-- Those of $records whose current version belongs to somebody other than $persons, and must stay.
select record_id
from store.versions
where is_current
    and record_id in (select unnest($records::varchar[]))
    and person_id is not null
    and normalise_id(person_id) not in (select unnest($persons::varchar[]))
