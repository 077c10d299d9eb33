-- The day that each record's result came. Unlike the `results` view, this leaves a day that the
-- files do not give as NULL: the night of loading says nothing about a table from the past.
select record_id, result_date from store.results where outcome = $outcome
union all
-- A case shows before its window ends, and a non-case cannot. Neither counts until it has.
select record_id, greatest(result_date, checkup_date + within_days)
from store.windows
where outcome = $outcome and label is not null
