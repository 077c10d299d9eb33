-- Reads the monthly and daily sums, and shows each month's results and prevalence. Positives come back
-- sooner, so the prevalence rests on the month's complete days alone.
{% from "monitoring/macros.sql" import too_few_reason, share, interval %}
create or replace view class_balance as
with settled as (
    select outcome, period, sum(results) as results, sum(weight) as weight, sum(squares) as squares, sum(cases) as cases
    from store.daily_results
    group by outcome, period
),
trained as (select outcome, prevalence as training_prevalence from models where in_service),
judged as (
    select
        *,
        case when fair then {{ too_few_reason(settings) }} else 'too few audit results' end as reason,
        {{ share("prevalence", "cases", "weight") }}
    from store.balances
    left join settled using (outcome, period)
    left join trained using (outcome)
)
select
    outcome, period, records, positives, negatives, pending, untested,
    pending = 0 as complete,
    case when reason is null then (weight - cases) / nullif(cases, 0) end as negatives_per_positive,
    {{ interval("prevalence", "reason is null") }},
    training_prevalence,
    reason
from judged
order by outcome, period;
comment on view class_balance is 'One row per outcome and month: what is known of its records'' results.';
comment on column class_balance.complete is 'Whether no result of the month is still pending.';
