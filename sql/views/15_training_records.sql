-- Each model's training records. A new intercept or slope shares those of the model that it corrects.
create or replace view training_records as
select
    outcome,
    models.model_id as model_id,
    record_id,
    label,
    weight,
    fold,
    case
        when intercept = 0 and slope = 1 or held_out_risk in (0, 1) then held_out_risk
        else 1 / (1 + exp(-intercept - slope * ln(held_out_risk / (1 - held_out_risk))))
    end as held_out_risk
from models
join store.lineage using (model_id)
join store.training_records as trained on trained.model_id = models.base_model_id;
comment on view training_records is 'One row per model and record that it was trained on. A rejected challenger has none once there is a newer one.';
