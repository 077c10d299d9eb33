-- Reads the changed months' records and scores. Makes `month_records`, and returns who was asked to come for
-- a test and who came, from which the weights are worked out. A record counts in the tier that its first
-- model gave it: later models rescore the untested alone, which would move them out of their stratum.
{% from "scoring/macros.sql" import judged %}
{% set narrow_tier = "tier::enum('high', 'low', 'medium') as tier" %}
create or replace temp table later_scores as
select score_id
from scores
where outcome = $outcome and record_id in (
    select record_id from scores semi join store.superseded using (score_id) semi join candidates using (record_id)
)
qualify row_number() over (partition by record_id order by model_id, score_id desc) > 1;

create or replace temp table month_records as
with wanted as not materialized (select * from candidates semi join changed using (period)),
first_scores as not materialized (from scores anti join later_scores using (score_id) where outcome = $outcome),
scored as (select wanted.*, {{ narrow_tier }}, audit, logit, in_sample, model_id from wanted left join first_scores using (record_id)),
-- A first model learns from the results that came soonest, which are mostly positive. The rest of
-- those days' results are no fair test of it.
biased_days as (
    select distinct day
    from wanted
    join first_scores using (record_id)
    where $has_dates and in_sample and scored_on - day <= $result_days
        and day >= (select min(trained_on) - $result_days::integer from models)
),
-- No score can judge a result that came before every model.
awaited as (
    select $outcome::varchar as outcome, record_id, day, label, first_run_id
    from wanted
    where coalesce(first_run_id > (select min(run_id) from models), true)
),
judged as (select record_id, {{ narrow_tier }}, logit from ({{ judged("awaited", "day") }}))
select
    period, day, version_id, label, state, complete, audit,
    (hash(record_id) % 1000000::ubigint)::integer as lot,
    label is null and complete and (state = 'untested'
        {% if not has_dates %} or day in (select day from wanted where label is not null){% endif %}
    ) as is_untested,
    case when not in_sample then scored.tier end as stratum,
    coalesce(judged.tier, scored.tier) as tier,
    coalesce(judged.logit, scored.logit) as logit,
    -- A record that its model learned from counts by its held-out risk.
    if(in_sample and held_out_risk between 1e-12 and 1 - 1e-12, ln(held_out_risk / (1 - held_out_risk)), coalesce(judged.logit, scored.logit)) as unseen_logit,
    judged.logit is not null and day is not null and day not in (from biased_days where day is not null) as is_judged
from scored
left join judged using (record_id)
left join (
    select model_id, record_id, held_out_risk
    from training_records
    where model_id in (select model_id from first_scores where in_sample)
) using (model_id, record_id);

select period, stratum::varchar as tier, audit, count(*) as records, count(label) as results
from month_records
where complete and stratum is not null
group by all
order by all
