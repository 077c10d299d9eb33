-- Reads the tallies, and shows whether the tiers serve alike the groups that [monitoring] names.
{% from "monitoring/macros.sql" import spans, totals, too_few_reason, no_sensitivity_reason, share, interval %}
{% for span in spans %}
create or replace view {{ span.prefix }}subgroup_performance as
with levels as (
    select
        outcome, period, basis, subgroup, level,
        {% for tier in ("high", "medium", "low") %}
        sum(case when tier = '{{ tier }}' then records else 0 end) / sum(records) as share_{{ tier }},
        {% endfor %}
        sum(case when tier = 'high' then cases else 0 end) as found,
        {{ totals() }}
    from {{ span.tallies }}
    where subgroup is not null
    group by outcome, period, basis, subgroup, level
),
judged as (
    select
        *,
        {{ too_few_reason(settings) }} as too_few_reason,
        {{ no_sensitivity_reason(settings) }} as reason,
        {{ share("observed_expected", "cases", "weight") }},
        {{ share("sensitivity", "found", "cases") }}
    from levels
)
select
    outcome, period, basis, subgroup, level, records, results, positives,
    share_high, share_medium, share_low,
    case when too_few_reason is null then expected / weight end as mean_risk,
    case when too_few_reason is null then cases / weight end as observed_rate,
    {{ interval("observed_expected", "too_few_reason is null", per="expected / weight") }},
    {{ interval("sensitivity", "reason is null") }},
    reason
from judged
order by outcome, period, subgroup, level;
comment on view {{ span.prefix }}subgroup_performance is 'One row per {{ span.row }}, and subgroup: its tiers, calibration and sensitivity.';
comment on column {{ span.prefix }}subgroup_performance.level is 'A category, a band such as 40 to <60, or (missing).';
comment on column {{ span.prefix }}subgroup_performance.sensitivity is 'The share of the subgroup''s cases that were in the high tier.';
{% endfor %}
