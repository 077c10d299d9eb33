-- Notes who changed tier, and what the summaries now stand on.
insert into store.tier_changes by name
with history as (
    select
        score_id, scored_on, tier, version_id,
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
    case when version_id = from_version then 'model' else 'record' end as cause,
    count(*) as records
from history
semi join fresh_scores using (score_id)
where from_tier is not null
group by all;

delete from store.monitored where outcome = $outcome;
insert into store.monitored
select $outcome, coalesce(max(score_id), 0), $model_id, $onset, $offset from scores;
