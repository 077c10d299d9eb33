-- Reads `held_out`, adds it to store.tallies as results are added, and returns its weighted results for
-- evaluation. The model was fitted to these very results, so an untested record's chance of being a case is
-- its risk.
{% from "monitoring/stage_macros.sql" import tally, band %}
create or replace temp table held_out_estimates as select band as own_band, inverse_chance from estimates;

create or replace temp view validated as
select
    held_out.*, unseen_logit as logit,
    is_untested::integer as untested,
    case when is_untested then 1 / (1 + exp(-unseen_logit)) end as chance,
    coalesce(inverse_chance, 1) as inverse_chance,
    false as audit, false as is_pending, false as partial, true as fair
from held_out
left join held_out_estimates on own_band = {{ band("unseen_logit") }};
{{ tally("validated", subgroups) }}

select 0 as day, logit, label, weight * inverse_chance as weight
from validated
where label is not null
order by version_id
