-- The shapes of the ids that tell people apart, with each digit as 9.
select distinct regexp_replace(if($persons, person_id, record_id), '\d', '9', 'g') as shape
from store.versions
where shape is not null
