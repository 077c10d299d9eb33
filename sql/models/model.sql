-- What scoring and retraining need to know of one model, from models and its lineage, but for its terms.
select
    outcome, models.model_id, medium_cut, high_cut, training_digest, held, auc, auc_lower, auc_upper,
    records, trained_on, applies_from, earlier_model_id, learned_through, shift_onset, shift_results,
    replaced, is_provisional, is_misdated,
    (select list((feature, lower, upper)) from clip_bounds where model_id = $model_id) as bounds,
    (select results_seen from store.lineage where model_id = models.base_model_id) as results_seen
from models
join store.lineage using (model_id)
where model_id = $model_id
