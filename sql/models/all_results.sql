-- Reads `counted_results`. Returns the records that a first model learns from: all that have a result.
-- Past `most`, each class is subsampled by a hash of the id, and the rest are weighted to stand for it.
{% from "models/features.sql" import features %}
with usable as not materialized (
    select version_id, label, lot
    from counted_results
    -- A window that is still open can show a case, but not yet a non-case.
    anti join (from store.windows where outcome = $outcome and not is_closed) using (version_id)
    where label is not null
),
classes as (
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
