-- Every row of models, with the importances of its terms, for `riskward models`.
with features as (select distinct model_id, feature, importance from model_terms where feature is not null),
importances as (
    select model_id, map_from_entries(list((feature, importance) order by importance desc, feature)) as importances
    from features
    group by model_id
)
select * exclude (prevalence, run_id, training_digest) replace (coalesce(importances, map {}) as importances)
from models
left join importances using (model_id)
order by model_id
