-- Counts the records of an outcome in the future: the positives, negatives and others of the closed windows,
-- then the open windows, and the records of people who were already cases.
select
    count(*) filter (complete and label = 1),
    count(*) filter (complete and label = 0),
    count(*) filter (complete and label is null),
    count(*) filter (not complete),
    (select count(*) from store.windows where outcome = $outcome and is_case)
from results
where outcome = $outcome
