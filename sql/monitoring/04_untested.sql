-- Reads `month_records`. Makes `partly_tested`, and returns the tested and the untested by risk, from which
-- the cases among the untested are estimated. A record that its model learned from counts by its held-out
-- risk.
{% from "monitoring/stage_macros.sql" import untested_bands %}
create or replace temp table partly_tested as
with months as (select * from month_records where complete and period in (select period from month_records where is_untested))
select
    period, tier, months.label as label, is_untested,
    if(stratum is null and held_out_risk between 1e-12 and 1 - 1e-12, ln(held_out_risk / (1 - held_out_risk)), logit) as unseen_logit,
    version_id
from months
left join training_records using (model_id, record_id);

{{ untested_bands("partly_tested", "1") }}
