-- Makes `counted_results`, the outcome's rows of `results`, so that a fit need not join them again.
-- Returns what has become of them since the latest model that was made under the right clock.
{% from "models/macros.sql" import narrow_state %}
create or replace temp table counted_results as
select
    version_id, label, complete, day, run_id,
    {{ narrow_state() }},
    hash(record_id) as lot
from results
where outcome = $outcome;

with latest as (
    select run_id, results_seen
    from models
    join store.lineage using (model_id)
    where outcome = $outcome and not is_misdated
    order by model_id desc
    limit 1
)
select
    count(*),
    count(*) filter (label = 1),
    count(label),
    count(label) filter (complete),
    count(*) filter (complete and label is null),
    (select results_seen from latest),
    coalesce(
        bool_or(complete and run_id > (select run_id from latest))
        or count(label) filter (complete) > (select results_seen from latest),
        false
    )
from counted_results
