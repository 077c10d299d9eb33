-- Reads the tallies, and shows whether the risks are right, by the score that the clinic saw before the
-- result.
{% from "monitoring/macros.sql" import spans, totals, totals_by, too_few_reason, share, interval %}
{% for span in spans %}
create or replace view {{ span.prefix }}calibration as
with judged as (
    select *, {{ too_few_reason(settings) }} as too_few_reason, {{ share("observed_expected", "cases", "weight") }}
    from ({{ totals_by(span.tallies) }})
    where results + pending > 0
)
select
    judged.outcome as outcome,
    judged.period as period,
    judged.basis as basis,
    results,
    positives,
    case when too_few_reason is null then cases / weight end as observed_rate,
    case when too_few_reason is null then expected / weight end as mean_risk,
    {{ interval("observed_expected", "too_few_reason is null", per="expected / weight") }},
    {% for measure in ("intercept", "slope", "brier", "auc") %}
    {% for name in (measure, measure ~ "_lower", measure ~ "_upper") %}
    case when too_few_reason is null then {{ name }} end as {{ name }},
    {% endfor %}
    {% endfor %}
    case when too_few_reason is null then log_loss end as log_loss,
    case
        when too_few_reason is not null then too_few_reason
        when positives = 0 then 'no positive results'
        when positives = results then 'no negative results'
    end as reason
from judged
left join store.quality
    on quality.outcome = judged.outcome
    and quality.basis = judged.basis
    and {{ "quality.period is null" if span.prefix else "quality.period = judged.period" }}
order by 1, 2;
comment on view {{ span.prefix }}calibration is 'One row per {{ span.row }}: how the risks compare with the results.';
comment on column {{ span.prefix }}calibration.slope is 'Of the results on the logits. 1 is right, and less means that the risks are too extreme.';

-- Estimates for the untested come from the risks, and so cannot check them.
create or replace view {{ span.prefix }}calibration_curve as
with tested as (
    select * replace (
        weight - untested as weight, cases - untested_cases as cases, expected - untested_expected as expected,
        case when partial then squares else round((weight - untested) ** 2 / results * 1024) / 1024 end as squares
    )
    from {{ span.tallies }}
    where results > 0
),
bands as ({{ totals_by("(from tested where weight > 0)", "band") }}),
binned as (
    select
        *,
        sum(weight) over whole as whole_weight,
        1 + floor(10 * (sum(weight) over (whole order by band) - weight / 2) / sum(weight) over whole)::integer as bin
    from bands
    window whole as (partition by outcome, period)
    qualify sum(results) over whole >= {{ settings.monitoring.min_results }}
),
bins as (
    select outcome, period, basis, bin, whole_weight, {{ totals() }}
    from binned
    group by outcome, period, basis, bin, whole_weight
)
select
    outcome, period, basis, bin, results, positives,
    weight / whole_weight as share,
    expected / weight as mean_risk,
    {{ interval("observed_rate") }}
from (select *, {{ share("observed_rate", "cases", "weight") }} from bins)
order by outcome, period, bin;
comment on view {{ span.prefix }}calibration_curve is 'One row per {{ span.row }}, and tenth of the risks: how many of the tested were positive.';
{% endfor %}
