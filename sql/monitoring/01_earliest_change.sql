-- Reads what has been added since the last look. Returns the first month that can have changed and its first
-- version, so that a night need not read the whole history.
with watermark_before as (select * from store.monitored where outcome = $outcome),
days as not materialized (
    select version_id, record_id, least(checkup_date, night) as earliest, coalesce(checkup_date, night) as day
    from store.versions
    join store.load_nights on load_nights.load_id = first_load_id
),
touched as (
    select min(earliest) as day from days where version_id > (select last_version from watermark_before)
    union all
    select min(day) from days semi join fresh_scores using (version_id)
    union all
    select min(day) from days
    where record_id in (select record_id from store.results where load_id > (select last_load from watermark_before))
    union all
    select min(period) from store.balances where outcome = $outcome and pending > 0
    union all
    select min(checkup_date) from store.windows where outcome = $outcome and not is_monitored
    union all
    -- A night before the last, as with `run --as-of`, makes results pending again.
    select today - $result_days::integer from store.site where today < (select today from watermark_before)
),
since as (select date_trunc('month', min(day))::date as period from touched)
select period, (select min(version_id) from days where day >= period)
from since
