-- From scores and the cohort: each record's current score, or else the reason that it has none.
{% from "scoring/macros.sql" import current %}
create or replace view store.latest_scores as
select * from main.scores anti join store.superseded using (score_id);

create or replace view store.current_scores as
{{ current("store.latest_scores") }};

create or replace view current_risk as
select
    outcome, record_id, person_id, checkup_date, risk, tier, label, logit, model_id, scored_on,
    in_sample, coverage, audit, score_id, version_id
from store.current_scores
left join store.labels using (outcome, record_id);
comment on view current_risk is 'One row per outcome and record: its latest score.';

create or replace view unscored as
with lacking as (
    from store.cohort where not is_eligible or is_held
    union all
    from store.cohort anti join store.latest_scores using (outcome, version_id) where is_eligible and not is_held
)
select
    outcome,
    record_id,
    case
        {% if layout.windows %}
        when (outcome, version_id) in (select outcome, version_id from store.windows where is_case) then 'already a case'
        {% endif %}
        when not is_eligible then 'not eligible'
        when is_held then 'held: a value looks like another unit or column'
        when (outcome, version_id) in (select outcome, version_id from store.unscorable) then 'no value that the model uses'
        -- A corrected record keeps its last score until the night.
        when (outcome, record_id) in (select outcome, record_id from store.latest_scores semi join lacking using (record_id)) then null
        when outcome in (select outcome from models where in_service) then 'waiting for the next night'
        else 'no model yet: too few results, or no night has run'
    end as reason
from lacking
where reason is not null;
comment on view unscored is 'One row per outcome and record that has no score, with the reason.';
