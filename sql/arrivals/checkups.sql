-- Reads the latest months' records, and returns a seeded sample, so that watching the features costs the same
-- at any size. Without dates, each night's records are sampled by themselves. Given a `branch` column, so
-- are each branch's.
{% from "models/features.sql" import features %}
with dated as (
    select
        version_id,
        arrival,
        {{ "nullif(%s, '(other)')" % branch.quoted if branch else "null::varchar" }} as branch,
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
{% if branch %}
sizes as (select unit, branch, count(*) as records from dated semi join units using (unit) group by all),
{% endif %}
drawn as (
    select version_id, day, dated.branch, records as unit_records, dated.unit, hash(arrival) as random_key
    from dated
    {% if branch %}
    join sizes on sizes.unit = dated.unit and sizes.branch is not distinct from dated.branch
    {% else %}
    join units using (unit)
    {% endif %}
    where hash(arrival) % records::ubigint < $sampled
)
select
    {{ 'branch as " branch",' if branch }}
    record_id as " record",
    day as " day",
    unit as " unit",
    unit_records as " records",
    {{ features(fields) }}
from drawn
join store.versions using (version_id)
order by day, random_key, version_id
