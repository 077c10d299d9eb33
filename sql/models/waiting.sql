-- The update that the last check keeps waiting, and whether it is a new intercept or slope.
select model_id, model_id <> base_model_id
from models
join store.lineage using (model_id)
where outcome = $outcome and is_too_large
