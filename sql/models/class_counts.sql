select count(distinct person_id) filter (label = 1), count(distinct person_id) filter (label = 0)
from results
where outcome = $outcome and label is not null
