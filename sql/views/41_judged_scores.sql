-- The score that the clinic saw before the result came. A record that came with its result is
-- judged on the score of that same night, from a model that was trained on an earlier one.
create or replace view judged_scores as
with blind as (
    select
        scores.*, person_id, checkup_date, day, label, result_date, complete,
        coalesce(scores.run_id < results.first_run_id, true) as was_published
    from scores
    join results using (outcome, record_id)
    join models using (model_id)
    where label is not null
        and not in_sample
        and (results.first_run_id is null or (scores.run_id <= results.first_run_id and models.run_id < results.first_run_id))
)
select
    outcome, record_id, person_id, checkup_date, day, label, result_date, complete, risk, logit, tier,
    audit, coverage, in_sample, model_id, scored_on, score_id, version_id
from blind
-- A record has one date. Naming it lets a filter on it apply before the window.
qualify row_number() over (
    partition by outcome, record_id, checkup_date, day order by was_published desc, score_id desc
) = 1;
comment on view judged_scores is 'One row per outcome and record with a result: the last score from before the result, never in sample.';
comment on column judged_scores.day is 'The checkup date, or else the night that the record was loaded.';
