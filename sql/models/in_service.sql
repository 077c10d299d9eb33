select
    models.model_id, medium_cut, high_cut, training_digest, held, auc, auc_lower, records,
    learned_through, shift_onset, shift_results,
    (select results_seen from store.lineage where model_id = models.base_model_id) as results_seen
from models
join store.lineage using (model_id)
where in_service and outcome = $outcome
