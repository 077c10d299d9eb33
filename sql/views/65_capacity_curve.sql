-- Reads the tallies, and shows what testing everyone from a risk upward would have found.
{% from "monitoring/macros.sql" import spans_of_new_cases, totals_by, period_totals, share, interval %}
{% for span in spans_of_new_cases %}
create or replace view {{ span.prefix }}capacity_curve as
with bands as ({{ totals_by("(from %s where weight > 0)" % span.tallies, "band") }}),
period_totals as ({{ period_totals(span, settings) }}),
from_the_top as (
    select
        outcome, period, basis,
        exp(band / 10) as odds,
        (sum(results) over riskier)::bigint as results,
        (sum(positives) over riskier)::bigint as positives,
        sum(weight) over riskier as weight,
        sum(squares) over riskier as squares,
        sum(cases) over riskier as cases
    from bands
    window riskier as (partition by outcome, period order by band desc)
),
shares as (
    select *, {{ share("share_found", "cases", "all_cases", "design") }}, {{ share("ppv", "cases", "weight") }}
    from from_the_top
    join period_totals using (outcome, period)
),
judged as (
    select
        *,
        case when reason is null then weight / all_weight end as share_tested,
        {{ interval("share_found", "reason is null") }},
        {{ interval("ppv", "reason is null") }}
    from shares
)
select
    outcome, period, basis,
    odds / (1 + odds) as threshold,
    results, positives,
    case when reason is null then weight end as tests,
    share_tested,
    case when reason is null then cases end as cases_found,
    share_found, share_found_lower, share_found_upper, ppv,
    {% for end in ("", "_lower", "_upper") %}
    share_tested * (ppv{{ end }} - (1 - ppv{{ end }}) * odds) as net_benefit{{ end }},
    {% endfor %}
    case when reason is null then (all_cases - (all_weight - all_cases) * odds) / all_weight end as net_benefit_all,
    reason
from judged
order by outcome, period, odds desc;
comment on view {{ span.prefix }}capacity_curve is 'One row per {{ span.row }}, and threshold: cases found against tests done. Counts are of everyone at or above it, less the known cases.';
{% endfor %}
