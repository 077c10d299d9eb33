insert into models by name
select
    $outcome as outcome, $model_id as model_id, $method as method, $night as trained_on,
    $run_id as run_id, false as in_service, $reason as reason, $training_digest as training_digest,
    $auc as auc, $auc_lower as auc_lower, $auc_upper as auc_upper, $log_loss as log_loss, $brier as brier,
    $medium_cut as medium_cut, $high_cut as high_cut,
    count(*) as records, sum(label) as positives,
    map($members::varchar[], $member_weights::double[]) as members,
    $selected::varchar[] as selected,
    map($left_out::varchar[], $left_out_reasons::varchar[]) as left_out
from trained;

insert into model_terms by name select $outcome as outcome, $model_id as model_id, * from terms;
insert into clip_bounds by name select $outcome as outcome, $model_id as model_id, * from bounds;
insert into training_records by name select $outcome as outcome, $model_id as model_id, * from trained;
