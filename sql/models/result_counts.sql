-- What has become of the results since the latest model that was made under the right clock.
with latest as (
    select run_id, results_seen
    from models
    join store.lineage using (model_id)
    where outcome = $outcome and not is_misdated
    order by model_id desc
    limit 1
)
select
    count(label),
    count(label) filter (complete),
    count(*) filter (complete and label is null),
    (select results_seen from latest),
    coalesce(
        bool_or(complete and run_id > (select run_id from latest))
        or count(label) filter (complete) > (select results_seen from latest),
        false
    )
from results
where outcome = $outcome
