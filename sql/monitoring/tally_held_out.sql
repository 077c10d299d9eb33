-- The cross-validation of the model in service, summed up as results are.
{% from "monitoring/tally.sql" import tally %}
create or replace temp table held_out as
select
    null::date as period, version_id, trained.label as label, weight,
    ln(greatest(held_out_risk, 1e-12) / greatest(1 - held_out_risk, 1e-12)) as logit,
    case when held_out_risk >= high_cut then 'high' when held_out_risk >= medium_cut then 'medium' else 'low' end as tier,
    false as audit, false as is_pending, false as partial, true as fair
from training_records as trained
join models using (outcome, model_id)
join store.records using (record_id)
where outcome = $outcome and in_service and held_out_risk is not null;
{{ tally("held_out", subgroups) }}

select 0 as day, logit, label, weight from held_out
