-- Reads the tallies, and shows how each tier's people turned out, by the tier that the clinic saw at the
-- time.
{% from "monitoring/macros.sql" import spans_of_new_cases, totals_by, period_totals, share, interval %}
{% for span in spans_of_new_cases %}
create or replace view {{ span.prefix }}tier_outcomes as
with tiers as ({{ totals_by(span.tallies, "tier") }}),
period_totals as ({{ period_totals(span, settings) }}),
judged as (
    select
        *,
        list_position(['high', 'medium', 'low'], tier) as place,
        sum(cases) over (partition by outcome, period order by list_position(['high', 'medium', 'low'], tier)) as found,
        {{ share("ppv", "cases", "weight") }},
        {{ share("sensitivity", "found", "all_cases", "design") }},
        prevalence * cases / nullif(all_cases, 0) as true_share,
        (1 - prevalence) * (weight - cases) / nullif(all_weight - all_cases, 0) as false_share
    from tiers
    join period_totals using (outcome, period)
    -- Never an empty side: DuckDB 2.0.1 then takes the counts for zero, and wraps their sums.
    left join (select outcome, max(prevalence) filter (in_service) as prevalence from models group by outcome) using (outcome)
)
select
    outcome, period, basis, tier, records,
    records / all_records as share,
    results, positives, audit_results,
    case when too_few_reason is null then expected / nullif(weight, 0) end as mean_risk,
    {{ interval("ppv", "too_few_reason is null") }},
    {{ interval("sensitivity", "reason is null") }},
    case when reason is null then cases / all_cases end as case_share,
    case when reason is null then true_share / nullif(true_share + false_share, 0) end as ppv_at_training_prevalence,
    reason
from judged
order by outcome, period, place;
comment on view {{ span.prefix }}tier_outcomes is 'One row per {{ span.row }}, and tier: how its people turned out. Known cases are left out.';
{% endfor %}

create or replace view tier_changes as
select
    outcome, date_trunc('month', night)::date as period, night, from_tier, to_tier, cause,
    sum(records)::bigint as records
from store.tier_changes
group by outcome, night, from_tier, to_tier, cause
order by outcome, night, from_tier, to_tier;
comment on view tier_changes is 'One row per outcome, night and pair of tiers: the records that were scored again, whether or not they moved.';
comment on column tier_changes.period is 'The first day of the night''s month.';
comment on column tier_changes.cause is 'model or record: which of the two had changed.';
