-- The features of the models that have ever served, and whether one that has it still scores.
{% from "terms/macros.sql" import feature_read %}
with recursive scoring as (
    select model_id, earlier_model_id from models where in_service
    union
    select models.model_id, models.earlier_model_id from models join scoring on models.model_id = scoring.earlier_model_id
)
select {{ feature_read() }} as name, bool_or(model_id in (select model_id from scoring))
from model_terms
where feature is not null and model_id in (select model_id from models where promoted)
group by name
