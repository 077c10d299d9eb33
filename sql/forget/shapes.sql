-- The usual shapes of the ids that tell people apart, with each digit as 9. A rare one is a slip.
select regexp_replace(if($persons, person_id, record_id), '\d', '9', 'g') as shape
from store.versions
where shape is not null
group by shape
qualify count(*) >= 0.02 * sum(count(*)) over ()
