select * exclude (outcome, model_id)
from model_terms
where model_id = $model_id
order by importance desc, feature, start, level
