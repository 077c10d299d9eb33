-- Reads the latest months' records, and returns a seeded sample, so that watching the features costs the same
-- at any size. Without dates, each night's records are sampled by themselves.
{% from "models/features.sql" import features %}
with dated as (
    select
        version_id,
        arrival,
        {% if has_dates %}
        checkup_date as day,
        date_trunc('month', checkup_date)::date as unit
        {% else %}
        day,
        day as unit
        {% endif %}
    from store.records
    {% if not has_dates %}
    join store.load_days on load_days.load_id = first_load_id
    {% endif %}
    where version_id not in (select version_id from store.versions semi join store.holds using (record_id))
),
units as (
    select unit, count(*) as records
    from dated
    where unit is not null
    group by unit
    having count(*) >= 30 or unit <= (from store.tomorrow)
    order by unit desc
    limit {{ "$periods" if has_dates else "3 * $periods" }}
),
drawn as (
    select version_id, day, records as unit_records, unit, hash(arrival) as random_key
    from dated
    join units using (unit)
    where hash(arrival) % records::ubigint < $sampled
)
select
    day as " day",
    unit as " unit",
    unit_records as " records",
    {{ features(fields) }}
from drawn
join store.versions using (version_id)
order by day, random_key, version_id
