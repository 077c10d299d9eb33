-- Stores the frame `scored` in scores, and retires the scores that it replaces. A record with no
-- value that the model uses is noted as unscorable, so that it is not tried again.
insert into store.unscorable
select $outcome, version_id, $model_id from scored where coverage = 0 and $has_terms;

{% if last_score_id %}
insert into store.superseded
select score_id, version_id
from store.latest_scores
where score_id <= $last_score_id and outcome = $outcome
    and record_id in (select record_id from scored where coverage > 0 or not $has_terms);
{% endif %}

-- With a join or a subquery, the insert would keep to one thread.
insert into scores by name
select
    score_id,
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
    in_sample,
    if(tier = 'high', false, md5_number('audit' || record_id) / 2 ^ 128 < $audit_share) as audit
from scored
where coverage > 0 or not $has_terms;
