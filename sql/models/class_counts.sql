-- Grouped first: count(distinct) cannot spill to disk.
select count(*) filter (label = 1), count(*) filter (label = 0)
from (select distinct label, hash(person_id) from results where outcome = $outcome and label is not null)
