-- Returns each feature's months of `feature_drift`, worst first: those with an alert, then by effect on the
-- risks.
select
    * replace (sampled as records),
    arg_max(drifted, period) over whole as is_drifting,
    arg_max(coalesce(effect, 0), period) over whole as latest_effect
from feature_drift
join ({% include "report/months.sql" %}) using (outcome)
where period between first_month and last_sizable
window whole as (partition by outcome, feature)
order by is_drifting desc, latest_effect desc, feature, period
