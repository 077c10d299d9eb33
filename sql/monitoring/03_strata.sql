-- Reads the changed months' records and scores. Makes `month_records`, and returns who was asked to come for
-- a test and who came, from which the weights are worked out. A record counts in the tier that its first
-- model gave it: later models rescore the untested alone, which would move them out of their stratum.
create or replace temp table month_records as
with wanted as (select * from candidates semi join changed using (period)),
first_scores as (
    select record_id, arg_min(score_id, model_id::bigint * 1000000000000 - score_id) as score_id
    from scores
    semi join wanted using (record_id)
    where outcome = $outcome
    group by record_id
),
scored as (
    select wanted.*, tier, audit, logit, in_sample, scored_on, model_id
    from wanted
    left join first_scores using (record_id)
    left join scores using (score_id)
),
-- A first model learns from the results that came soonest, which are mostly positive. The rest of
-- those days' results are no fair test of it.
biased_days as (
    select distinct day from scored
    where $has_dates and in_sample and scored_on - day <= $result_days
),
judged as (
    select record_id, tier, logit
    from judged_scores
    where outcome = $outcome and (checkup_date >= $since or checkup_date is null) and day >= $since
)
select
    period, day, record_id, version_id, label, state, complete, audit,
    scored.model_id,
    label is null and complete and (state = 'untested'
        {% if not has_dates %} or day in (select day from wanted where label is not null){% endif %}
    ) as is_untested,
    case when not in_sample then scored.tier end as stratum,
    coalesce(judged.tier, scored.tier) as tier,
    coalesce(judged.logit, scored.logit) as logit,
    judged.logit is not null and day is not null and day not in (from biased_days where day is not null) as is_judged
from scored
left join judged using (record_id);

select period, stratum as tier, audit, count(*) as records, count(label) as results
from month_records
where complete and stratum is not null
group by all
order by all
