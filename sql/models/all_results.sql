-- The records that a first model learns from: all that have a result. Past `most`, each class is
-- subsampled by a hash of the id, and the rest are weighted to stand for it.
{% from "models/features.sql" import features %}
create or replace temp table usable as
select version_id, label, hash(record_id) as lot
from store.cohort
join store.labels using (outcome, record_id)
where outcome = $outcome and is_eligible and not is_held and label is not null
    -- A window that is still open can show a case, but not yet a non-case.
    and version_id not in (select version_id from store.windows where outcome = $outcome and not is_closed);

with classes as (
    select label, count(*) as n, sum(count(*)) over () as total from usable group by label
),
chances as (
    select label, n, least(1, greatest($most / 2, $most - (total - n)) / n) as chance from classes
),
drawn as (
    select usable.*, n / count(*) over (partition by label) as weight
    from usable
    join chances using (label)
    where lot / 2 ^ 64 <= chance
)
select
    record_id as " record",
    person_id as " person",
    checkup_date as " date",
    label as " label",
    weight as " weight",
    {{ features(fields) }}
from drawn
join store.records using (version_id)
