-- Reads store.daily_results. Returns each complete day of the latest months, for the test of the prevalence.
select day, period, weight, squares, cases
from store.daily_results
where outcome = $outcome
    and period in (select period from store.real_periods where outcome = $outcome order by period desc limit $periods)
order by day, period
