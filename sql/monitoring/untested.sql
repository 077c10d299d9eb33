-- Who was tested and who was not, by risk, in the changed months. A record that its model learned
-- from counts by its held-out risk.
{% from "monitoring/sums.sql" import untested_bands %}
create or replace temp table selective as
with months as (select * from seen where complete and period in (select period from seen where is_untested))
select
    period, tier, months.label as label, is_untested,
    if(stratum is null and held_out_risk between 1e-12 and 1 - 1e-12, ln(held_out_risk / (1 - held_out_risk)), logit) as blind_logit,
    version_id
from months
left join training_records using (model_id, record_id);

{{ untested_bands("selective", "1") }}
