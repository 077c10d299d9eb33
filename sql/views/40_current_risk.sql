-- From scores and the cohort: each record's current score, or else the reason that it has none.
{% from "scoring/macros.sql" import current %}
create or replace view store.latest_scores as
select * from scores anti join store.superseded using (score_id);

create or replace view store.current_scores as
{{ current("store.latest_scores") }};

create or replace view current_risk as
select
    outcome, record_id, person_id, checkup_date, risk, tier, label, logit, model_id, scored_on,
    in_sample, coverage, audit, score_id, version_id
from store.current_scores
left join store.results using (outcome, record_id);
comment on view current_risk is 'One row per outcome and record: its latest score.';

create or replace view unscored as
with barred as (
    select outcome, record_id, is_eligible from store.cohort where not is_eligible or is_held
),
waiting as (
    select
        outcome,
        record_id,
        exists (
            from store.unscorable
            where unscorable.outcome = cohort.outcome and unscorable.version_id = cohort.version_id
        ) as is_empty
    from store.cohort
    anti join store.latest_scores using (outcome, version_id)
    where is_eligible and not is_held
),
-- A corrected record keeps its last score until the night.
corrected as (select outcome, record_id from store.latest_scores semi join waiting using (outcome, record_id))
select
    outcome,
    record_id,
    case when is_eligible then 'held: a value looks like another unit or column' else 'not eligible' end as reason
from barred
union all
select outcome, record_id, 'no value that the model uses' from waiting where is_empty
union all
select
    outcome,
    record_id,
    case
        when outcome in (select outcome from models where in_service) then 'waiting for the next night'
        else 'no model yet: too few results, or no night has run'
    end
from waiting
anti join corrected using (outcome, record_id)
where not is_empty;
comment on view unscored is 'One row per outcome and record that has no score, with the reason.';
