insert into store.unscorable
select $outcome, version_id, $model_id from scored where coverage = 0 and $has_terms;

insert into store.superseded
select score_id, version_id
from store.latest_scores
where score_id <= $last_score_id and outcome = $outcome
    and record_id in (select record_id from scored where coverage > 0 or not $has_terms);

insert into scores by name
select
    (select coalesce(max(score_id), 0) from scores) + place as score_id,
    $outcome as outcome,
    record_id,
    version_id,
    $model_id as model_id,
    risk,
    logit,
    tier,
    coverage,
    $night as scored_on,
    $run_id as run_id,
    record_id in (select record_id from training_records where model_id = $model_id) as in_sample,
    tier <> 'high' and md5_number_lower('audit' || record_id) / 2 ^ 64 < $audit_share as audit
from scored
where coverage > 0 or not $has_terms;
