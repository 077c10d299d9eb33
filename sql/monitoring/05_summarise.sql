-- Reads `month_records` with each stratum's weight or, where doctors chose whom to test, an estimate for each
-- untested record. Rewrites the changed months in the summary tables, which the views and retraining read.
{% from "monitoring/stage_macros.sql" import digest, tally, band, exact_sum %}
{% for table in ("balances", "evidence", "daily_results", "tallies", "quality") %}
delete from store.{{ table }} where outcome = $outcome and period in (from changed);
{% endfor %}

create or replace temp table stratum_weights as 
select * from weights where period not in (select period from estimates);

create or replace temp table band_estimates as select * from estimates;

create or replace temp table month_weights as
select period, coalesce(bool_or(partial), false) as partial, coalesce(bool_and(fair), true) as fair
from changed
left join stratum_weights using (period)
group by period;

create or replace temp view weighted as
select
    month_records.*,
    case when complete and label is not null then nullif(coalesce(weight, 1), 0) end as weight,
    coalesce(inverse_chance, 1) as inverse_chance,
    case when is_untested then 1 / (1 + exp(-intercept - slope * unseen_logit)) end as chance,
    month_weights.partial,
    month_weights.fair
from month_records
join month_weights using (period)
left join band_estimates as estimate on estimate.period = month_records.period
    and band = case when complete and unseen_logit is not null then {{ band("unseen_logit") }} end
left join stratum_weights as own on (own.period, own.tier, own.audit) = (month_records.period, stratum, month_records.audit);

insert into store.balances by name
select $outcome as outcome, counts.*, fingerprint, fair
from (
    select
        period,
        coalesce({{ digest("version_id, label") }} filter (complete and label is not null), 0) as results_digest,
        count(*) as records,
        count(*) filter (state = 'positive') as positives,
        count(*) filter (state = 'negative') as negatives,
        count(*) filter (state = 'pending') as pending,
        count(*) filter (state = 'untested') as untested
    from month_records
    group by period
) as counts
join fingerprints using (period)
join month_weights using (period);

insert into store.evidence by name
select
    $outcome as outcome, period, day, version_id, label, weight, inverse_chance, fair, lot,
    case when is_judged then logit end as logit,
    case when is_judged and version_id not in (select version_id from known_cases) then tier end as tier
from weighted
where weight is not null;

insert into store.daily_results by name
select
    $outcome as outcome, period, day,
    count(label) as results,
    {{ exact_sum("counted") }} as weight,
    {{ exact_sum("counted * counted * inverse_chance") }} as squares,
    {{ exact_sum("counted * coalesce(label, chance)") }} as cases
from (select *, coalesce(weight, 1) as counted from weighted where weight is not null or chance is not null)
where fair and day is not null
group by all;

-- Results that a model learned from do not judge it, so the untested count as far as results do.
create or replace temp view tiered as
with judged as (
    select period, count(*) filter (is_judged) / count(*) as share
    from month_records
    where complete and label is not null and period in (select period from band_estimates)
    group by period
)
select
    weighted.* replace (case when is_judged then weight end as weight),
    case when chance is not null then share else 0 end as untested,
    stratum is not null and (state = 'pending' or not complete) as is_pending
from weighted
left join judged using (period)
where tier is not null;
{{ tally("tiered", subgroups) }}
