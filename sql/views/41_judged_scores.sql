-- The score that the clinic saw before the result came. A record that came with its result is
-- judged on the score of that same night, from a model that was trained on an earlier one.
{% from "scoring/macros.sql" import judged %}
create or replace view judged_scores as
select
    outcome, record_id, person_id, checkup_date, day, label, result_date, complete, risk, logit, tier,
    audit, coverage, in_sample, model_id, scored_on, score_id, version_id
from ({{ judged("results", "checkup_date, day", "person_id, label, result_date, complete") }});
comment on view judged_scores is 'One row per outcome and record with a result: the last score from before the result, never in sample.';
comment on column judged_scores.day is 'The checkup date, or else the night that the record was loaded.';
