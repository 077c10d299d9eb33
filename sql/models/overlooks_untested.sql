-- Whether the model was cut for the tested alone, because the others of those months were then
-- pending or not yet loaded. Only one that learned from nearly all of their results can be compared.
with base as (
    select outcome, records, tested_share, learned_through
    from models
    join store.lineage using (model_id)
    where model_id = (select base_model_id from models where model_id = $model_id)
),
months as (
    select balances.*
    from store.balances
    join base using (outcome)
    anti join store.audited_periods using (outcome, period)
    where period <= learned_through
),
counted as (
    select sum(positives + negatives) as results, sum(untested) as untested
    from months
    where period >= (select min(period) from months where positives + negatives > 0)
)
select records >= 0.8 * results and tested_share - results / (results + untested) >= 0.25
from base, counted
