-- A replay's monthly figures, with its log loss beside that of the first model left in service.
-- `frozen` has the first model's logit for each record. The total comes last, without a period.
with losses as (
    select
        outcome,
        period,
        count(*) as results,
        sum(weight * (ln(1 + exp(evidence.logit)) - label * evidence.logit)) / sum(weight) as log_loss,
        sum(weight * (ln(1 + exp(frozen.logit)) - label * frozen.logit)) / sum(weight) as frozen_log_loss
    from store.evidence
    join store.versions using (version_id)
    join frozen using (outcome, record_id)
    where evidence.logit is not null
    group by grouping sets ((outcome, period), (outcome))
)
select
    outcome, period, coalesce(records, losses.results), prevalence, observed_expected, auc,
    losses.log_loss, frozen_log_loss
from class_balance
left join calibration using (outcome, period)
full join losses using (outcome, period)
order by outcome, period nulls last
