-- What a model's file says of how the model was made, and of its quality.
select method, trained_on, records, positives, prevalence, auc, auc_lower, auc_upper, log_loss, brier, members
from models
where model_id = $model_id
