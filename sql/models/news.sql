with latest as (
    select run_id, results_seen
    from models
    join store.lineage using (model_id)
    where outcome = $outcome
    order by model_id desc
    limit 1
)
select
    count(*),
    count(*) filter (complete),
    (select results_seen from latest),
    coalesce(
        bool_or(complete and run_id > (select run_id from latest))
        or count(*) filter (complete) > (select results_seen from latest),
        false
    )
from results
where outcome = $outcome and label is not null
