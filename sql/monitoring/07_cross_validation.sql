-- Reads the held-out risks of the model in service and, if the untested differ, their scores. Makes
-- `held_out`, and returns its bands of risk for the same estimate as in stage 4.
{% from "models/macros.sql" import untested %}
{% from "scoring/macros.sql" import tier %}
{% from "scoring/known_cases.sql" import known_cases %}
{% from "monitoring/stage_macros.sql" import untested_bands %}
create or replace temp table held_out as
select
    null::date as period, version_id, trained.label as label, weight, false as is_untested,
    ln(greatest(held_out_risk, 1e-12) / greatest(1 - held_out_risk, 1e-12)) as unseen_logit,
    {{ tier("held_out_risk", "medium_cut", "high_cut") }} as tier
from training_records as trained
join models using (outcome, model_id)
join store.records using (record_id)
where outcome = $outcome and in_service and held_out_risk is not null;

{% if has_untested %}
insert into held_out by name
select version_id, true as is_untested, logit as unseen_logit, tier
from store.latest_scores
semi join ({{ untested("results", has_dates) }}) using (outcome, version_id)
where outcome = $outcome and not in_sample;
{% endif %}

create or replace temp table known_cases as
select version_id, true as is_known_case from ({{ known_cases("(select $outcome::varchar as outcome, version_id from held_out)") }});

{{ untested_bands("held_out", "weight") }}
