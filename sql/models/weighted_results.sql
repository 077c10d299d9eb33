-- The newest results that retraining may use. A record whose date is absent or mistyped counts as
-- the oldest.
{% from "models/features.sql" import features %}
with usable as (
    select
        version_id, label, weight, lot,
        case when period in (select period from store.real_periods where outcome = $outcome) then day end as day
    from store.evidence
    where outcome = $outcome and fair
),
newest as (select * from usable order by day desc nulls last, lot desc, version_id desc limit $most),
trained as (
    select record_id, held_out_risk
    from training_records
    where model_id in (select model_id from models where in_service and outcome = $outcome)
)
select
    record_id as " record",
    person_id as " person",
    checkup_date as " date",
    coalesce(day, (select min(day) from newest), date '1970-01-01') as " day",
    label as " label",
    weight as " weight",
    held_out_risk as " held_out_risk",
    {{ features(fields) }}
from newest
join store.records using (version_id)
left join trained using (record_id)
order by day nulls first, lot, version_id
