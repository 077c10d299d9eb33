-- Reads store.baselines, and shows what the high tier's tests found beside what as many would have found if a
-- simpler rule, or chance, had chosen. The records are those of `recent_tier_outcomes`.
{% from "monitoring/macros.sql" import spans_of_new_cases, period_totals %}
create or replace view baseline_comparison as
select
    outcome, baseline, basis, tests,
    {% for name in ("cases_found", "baseline_cases_found") %}
    case when reason is null then {{ name }} end as {{ name }},
    {% endfor %}
    case when reason is null then cases_found - baseline_cases_found end as difference,
    {% for name in ("difference_lower", "difference_upper") %}
    case when reason is null then {{ name }} end as {{ name }},
    {% endfor %}
    missing_share, reason
from store.baselines
join ({{ period_totals(spans_of_new_cases[1], settings) }}) using (outcome)
order by outcome, place;
comment on view baseline_comparison is 'One row per outcome and baseline: the cases that the high tier found on unseen records, against the baseline with as many tests.';
comment on column baseline_comparison.baseline is 'Its name under [baselines], or chance.';
comment on column baseline_comparison.tests is 'The tests done in the high tier.';
comment on column baseline_comparison.cases_found is 'The cases that those tests found. Unless everyone is tested it is an estimate, weighted to allow for the untested, and may differ from the count.';
comment on column baseline_comparison.baseline_cases_found is 'The cases among as many people with the highest values of the baseline. Ties share the last tests.';
comment on column baseline_comparison.difference is 'cases_found less baseline_cases_found.';
comment on column baseline_comparison.difference_lower is 'The lower end of its 95% interval. At 0 or below, the baseline may be as good.';
comment on column baseline_comparison.difference_upper is 'The upper end of its 95% interval.';
comment on column baseline_comparison.missing_share is 'The share of the records for which the baseline has no value. They are tested last.';
