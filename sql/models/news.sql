with known as materialized (
    select record_id, version_id, label, complete, run_id from results where outcome = $outcome and label is not null
),
latest as (
    select run_id, results_seen
    from models
    join store.lineage using (model_id)
    where outcome = $outcome
    order by model_id desc
    limit 1
),
base as (
    select model_id, run_id
    from models
    where model_id in (select base_model_id from models where in_service and outcome = $outcome)
),
revised as (
    select version_id
    from store.records
    where load_id in (select load_id from store.loads where run_id > (select run_id from base))
)
select
    count(*),
    count(*) filter (complete),
    (select results_seen from latest),
    coalesce(
        bool_or(complete and run_id > (select run_id from latest))
        or count(*) filter (complete) > (select results_seen from latest),
        false
    ),
    (
        select coalesce(avg((known.label is distinct from trained.label or version_id in (from revised))::integer), 0)
        from store.training_records as trained
        left join known using (record_id)
        where model_id = (select model_id from base)
    )
from known
