-- Adds a model to models and the tables beside it, from the frames `terms`, `bounds` and `trained`,
-- and gives its id. With a `parent` it is a new intercept or slope for that model: it ranks as the
-- parent does, so it shares the AUC and the training records.
create or replace temp table new_model as
select
    $outcome as outcome, (select coalesce(max(model_id), 0) + 1 from models) as model_id,
    $night as trained_on, $run_id as run_id, false as in_service, false as promoted, false as held,
    $change as change, $reason as reason, $log_loss::double as log_loss, $brier::double as brier,
    $applies_from::date as applies_from, $earlier_model_id::integer as earlier_model_id,
    $medium_cut as medium_cut, $high_cut as high_cut;

insert into models by name
{% if parent %}
select new_model.*, parent.* exclude (
    outcome, model_id, trained_on, run_id, in_service, promoted, held, change, reason, log_loss, brier,
    applies_from, earlier_model_id, medium_cut, high_cut
)
from new_model, (from models where model_id = $parent) as parent;
{% else %}
select
    *, model_id as base_model_id, $method as method, $training_digest as training_digest,
    $auc as auc, $auc_lower as auc_lower, $auc_upper as auc_upper, $prevalence as prevalence,
    $records as records, $positives as positives,
    $tested_share as tested_share, map($differing::varchar[], $differences::varchar[]) as untested_differ,
    map($members::varchar[], $member_weights::double[]) as members,
    $selected::varchar[] as selected,
    map($left_out::varchar[], $left_out_reasons::varchar[]) as left_out
from new_model;

-- Of the models that never served, only the newest and the one now waiting keep their lists of
-- records. Otherwise the lists would grow with the square of the history.
delete from store.training_records
where model_id in (
    select model_id from models where outcome = $outcome and not promoted and (change = 'keep' or $change <> 'keep')
) and model_id not in (select base_model_id from models where promoted);

insert into store.training_records by name
select (select model_id from new_model) as model_id, trained.*, version_id
from trained join store.records using (record_id);
{% endif %}

insert into model_terms by name select $outcome as outcome, (select model_id from new_model) as model_id, * from terms;
insert into clip_bounds by name select $outcome as outcome, (select model_id from new_model) as model_id, * from bounds;

-- The lineage's intercept and slope start from the base model, so a parent's are composed with these.
insert into store.lineage (
    model_id, intercept, slope, results_seen, learned_through, shift_onset, shift_results, is_provisional
)
select
    new_model.model_id, $intercept + $slope * coalesce(intercept, 0), $slope * coalesce(slope, 1),
    $results_seen, $learned_through, $shift_onset, $shift_results, $is_provisional
from new_model
left join store.lineage on lineage.model_id = $parent::integer;

select model_id from new_model
