-- Returns how many were tested, and how the newest fitted model found the rest to differ. Without dates,
-- nothing tells the untested from the pending but that they differ.
with newest as (
    select untested_differ, tested_share
    from models
    where outcome = $outcome and model_id = base_model_id
    order by model_id desc
    limit 1
),
-- A month with results still to come would count its tested, and not yet its untested.
months as (
    select * from store.balances
    where outcome = $outcome
    qualify not $has_dates or pending = 0 or max(if(pending = 0, positives + negatives, 0)) over () = 0
),
counted as (
    select sum(positives + negatives) as results, sum(untested) as overdue, sum(pending) as pending
    from months
)
select
    results::bigint as tested,
    if(
        $has_dates or cardinality(untested_differ) = 0,
        overdue,
        greatest(overdue, least(overdue + pending, round(results / tested_share) - results))
    )::bigint as untested,
    if(tested_share < 1, untested_differ, null) as differences,
    exists (
        from store.audited_periods semi join store.recent_periods using (outcome, period) where outcome = $outcome
    ) as is_audited
from newest, counted
where results > 0
