-- A new intercept or slope for the model in service. It ranks as that does, so the AUC stands.
insert into models by name
select * replace (
    $model_id as model_id, $night as trained_on, $run_id as run_id,
    false as in_service, false as promoted, false as held, $change as change, $reason as reason,
    $applies_from::date as applies_from, $earlier_model_id::integer as earlier_model_id,
    $log_loss as log_loss, $brier as brier, $medium_cut as medium_cut, $high_cut as high_cut
)
from models
where model_id = $parent;

insert into model_terms by name select $outcome as outcome, $model_id as model_id, * from terms;
insert into clip_bounds by name select * replace ($model_id as model_id) from clip_bounds where model_id = $parent;
insert into store.lineage (
    model_id, intercept, slope, results_seen, learned_through, shift_onset, shift_results, is_provisional
)
select
    $model_id, $intercept + $slope * intercept, $slope * slope,
    $results_seen, $learned_through, $shift_onset, $shift_results, $is_provisional
from store.lineage
where model_id = $parent;
