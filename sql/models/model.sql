-- What scoring and retraining need to know of one model, from models, its lineage and its bounds.
-- It is named by its id, or else by the outcome that it serves.
select
    outcome, model_id, medium_cut, high_cut, held as is_held, auc, auc_lower, auc_upper,
    records, trained_on, applies_from, earlier_model_id, learned_through, shift_onset, shift_results,
    replaced, is_provisional, is_misdated,
    base_change = 'imported' as is_imported,
    -- No setting of this site shaped an imported model, so none outdates it.
    training_digest = $digest or is_imported as follows_settings,
    (
        select arg_max(model_id <> chosen.model_id and training_digest = $digest, model_id)
        from models join store.lineage using (model_id)
        where outcome = chosen.outcome and not is_misdated
    ) is true as has_successor,
    (select list((feature, lower, upper)) from clip_bounds where model_id = chosen.model_id) as bounds,
    (select results_seen from store.lineage where model_id = chosen.base_model_id) as results_seen
from models as chosen
join store.lineage using (model_id)
join (select model_id as base_model_id, change as base_change from models) using (base_model_id)
where model_id = $model_id::integer or (in_service and outcome = $outcome::varchar)
