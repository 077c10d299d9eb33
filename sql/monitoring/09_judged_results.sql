-- Reads store.evidence. Returns the results of the latest 13 months, and of any other month that changed,
-- each with the score that the clinic saw. They give the measures of quality and the CUSUM charts.
with judged as (select * from store.evidence where outcome = $outcome and logit is not null),
real as (select period from store.real_periods where outcome = $outcome),
latest as (select max(day) as day from judged semi join real using (period))
select
    period, day, logit, label, weight * inverse_chance as weight,
    period in (select period from store.recent_periods where outcome = $outcome) as is_recent,
    day > (from latest) - 365 and day <= (from latest) as is_watched
from judged
where day > (from latest) - 400 or period in (from changed)
order by day, lot, version_id
