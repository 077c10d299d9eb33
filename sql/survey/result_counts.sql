select count(*) filter (label = 1), count(*) filter (label = 0), count(*) filter (label is null)
from results
where outcome = $outcome
