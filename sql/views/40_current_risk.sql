create or replace view store.latest_scores as
select * from scores
qualify score_id = max(score_id) over (partition by outcome, record_id);

-- A score stops being current when its record is held, ineligible, void or emptied.
create or replace view current_risk as
select
    outcome, record_id, person_id, checkup_date, risk, tier, label, logit, model_id, scored_on,
    in_sample, coverage, audit, score_id, latest_scores.version_id as version_id
from store.latest_scores
join store.cohort using (outcome, record_id)
left join store.results using (outcome, record_id)
where is_eligible and not is_held and not exists (
    from store.unscorable
    where unscorable.outcome = cohort.outcome
        and unscorable.version_id = cohort.version_id
        and unscorable.version_id <> latest_scores.version_id
);
comment on view current_risk is 'One row per outcome and record: its latest score.';

create or replace view unscored as
select
    outcome,
    record_id,
    case
        when not is_eligible then 'not eligible'
        when is_held then 'held: a value looks like another unit or column'
        when (outcome, version_id) in (select outcome, version_id from store.unscorable)
            then 'no value that the model uses'
        when outcome in (select outcome from models where in_service) then 'waiting for the next night'
        else 'no model yet: too few results, or no night has run'
    end as reason
from store.cohort
anti join current_risk using (outcome, record_id);
comment on view unscored is 'One row per outcome and record that has no score, with the reason.';
