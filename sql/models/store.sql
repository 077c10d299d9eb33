-- A model that was fitted afresh.
insert into models by name
select
    $outcome as outcome, $model_id as model_id, $model_id as base_model_id, $method as method,
    $night as trained_on, $run_id as run_id, false as in_service, false as promoted, false as held,
    $change as change, $reason as reason, $training_digest as training_digest,
    $auc as auc, $auc_lower as auc_lower, $auc_upper as auc_upper, $log_loss as log_loss, $brier as brier,
    $applies_from::date as applies_from, $earlier_model_id::integer as earlier_model_id,
    $medium_cut as medium_cut, $high_cut as high_cut,
    $records as records, $positives as positives, $prevalence as prevalence,
    $tested_share as tested_share, map($differing::varchar[], $differences::varchar[]) as untested_differ,
    map($members::varchar[], $member_weights::double[]) as members,
    $selected::varchar[] as selected,
    map($left_out::varchar[], $left_out_reasons::varchar[]) as left_out;

insert into model_terms by name select $outcome as outcome, $model_id as model_id, * from terms;
insert into clip_bounds by name select $outcome as outcome, $model_id as model_id, * from bounds;
insert into store.lineage (
    model_id, intercept, slope, results_seen, learned_through, shift_onset, shift_results, is_provisional
)
values ($model_id, $intercept, $slope, $results_seen, $learned_through, $shift_onset, $shift_results, $is_provisional);

-- Of the models that never served, only the newest and the one now waiting keep their lists of
-- records. Otherwise the lists would grow with the square of the history.
delete from store.training_records
where model_id in (
    select model_id from models where outcome = $outcome and not promoted and (change = 'keep' or $change <> 'keep')
) and model_id not in (select base_model_id from models where promoted);

insert into store.training_records by name
select $model_id as model_id, trained.*, version_id from trained join store.records using (record_id);
