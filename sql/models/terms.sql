-- One model's rows of model_terms, term by term. Each term ends with its piece for missing values,
-- and the baseline comes last of all.
select * exclude (outcome, model_id) replace (coalesce(missing_importance, 0) as missing_importance)
from model_terms
where model_id = $model_id
order by importance desc nulls last, feature, kind, piece = 'missing', start, level
