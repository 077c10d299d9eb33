-- Counts one outcome's positives, negatives and records without a result, as the view `results`
-- would, but without the time that it takes to work out dates and states.
select count(*) filter (label = 1), count(*) filter (label = 0), count(*) filter (label is null)
from store.cohort
left join store.results using (outcome, record_id)
where outcome = $outcome and is_eligible and not is_held
