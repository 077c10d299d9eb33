-- People and records with each result, and how many of the results are new tonight.
select
    count(distinct person_id) filter (label = 1),
    count(distinct person_id) filter (label = 0),
    count(*) filter (run_id > (select coalesce(max(run_id), 0) from models where outcome = $outcome))
from results
where outcome = $outcome and label is not null
