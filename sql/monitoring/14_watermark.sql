-- Reads `fresh_scores` and counts who changed tier. Then stores the watermark, from which the next stage 0
-- starts, with the offset that retraining should suspect.
{% from "monitoring/stage_macros.sql" import basis %}
insert into store.tier_changes by name
with history as (
    select
        score_id, scored_on, tier, version_id, model_id,
        lag(model_id) over earlier as from_model,
        lag(tier) over earlier as from_tier,
        lag(version_id) over earlier as from_version
    from scores
    where outcome = $outcome and record_id in (
        select record_id from fresh_scores
        where exists (from store.monitored where outcome = $outcome and model_id is not null)
    )
    window earlier as (partition by record_id order by score_id)
)
select
    $outcome as outcome,
    scored_on as night,
    from_tier,
    tier as to_tier,
    case when version_id = from_version and model_id <> from_model then 'model' else 'record' end as cause,
    count(*) as records
from history
semi join fresh_scores using (score_id)
where from_tier is not null
group by all;

create or replace temp table watermark as
select
    $outcome as outcome,
    $model_id::integer as model_id,
    (select coalesce(max(score_id), 0) from scores) as last_score,
    (select coalesce(max(version_id), 0) from store.versions) as last_version,
    (select coalesce(max(load_id), 0) from store.loads) as last_load,
    (select today from store.site) as today,
    $onset::date as suspected_onset,
    $offset::double as suspected_offset,
    -- A first model has just been made from these very results, unless it was made elsewhere.
    coalesce(
        (select weighed_digest from store.monitored where outcome = $outcome and model_id is not null),
        (
            select bit_xor(results_digest)
            from store.balances
            where outcome = $outcome and (select change from models where model_id = $model_id) is distinct from 'imported'
        )
    ) as weighed_digest;

update store.windows set is_monitored = true where outcome = $outcome and not is_monitored;

delete from store.monitored where outcome = $outcome;
insert into store.monitored by name
select *, {{ basis("(select last_version from watermark)", "(select last_load from watermark)") }} as basis from watermark;
