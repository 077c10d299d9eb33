-- As the view `results` has them, without the dates and the states that it works out.
select count(*) filter (label = 1), count(*) filter (label = 0), count(*) filter (label is null)
from store.cohort
left join store.results using (outcome, record_id)
where outcome = $outcome and is_eligible and not is_held
