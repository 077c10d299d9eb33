-- Every row of models, with the importances of its terms, for `riskward models`.
with features as (select model_id, feature, sum(importance) as importance from model_terms where piece = 'missing' group by all),
importances as (
    select model_id, map_from_entries(list((feature, importance) order by importance desc, feature)) as importances
    from features
    group by model_id
)
select
    * exclude (prevalence, run_id, training_digest) replace (coalesce(importances, map {}) as importances),
    (model_id in (select earlier_model_id from models)) is true as scores_earlier_checkups
from models
left join importances using (model_id)
order by model_id
