-- A seeded sample of the latest months' records, so that watching the features costs the same at
-- any size. Without dates the unit is a night's load, and repeats of a night count as days before it.
with nights as (
    select load_id, night + 1 - dense_rank() over (partition by night order by run_id desc nulls first)::integer as night
    from store.load_nights
    where load_id in (select distinct first_load_id from store.versions)
),
dated as (
    select
        version_id,
        record_id,
        {% if has_dates %}
        checkup_date as day,
        date_trunc('month', checkup_date)::date as unit
        {% else %}
        night as day,
        night as unit
        {% endif %}
    from store.records
    join nights on nights.load_id = first_load_id
    anti join store.holds using (record_id)
),
units as (
    select unit, count(*) as records
    from dated
    where unit is not null
    group by unit
    having count(*) >= 30 or unit <= (select greatest(today, current_date) + 1 from store.site)
    order by unit desc
    limit {{ "$periods" if has_dates else "3 * $periods" }}
),
drawn as (
    select version_id, day, records as unit_records, unit, hash(record_id) as lot
    from dated
    join units using (unit)
    where hash(record_id) % records < $sampled
)
select
    day as " day",
    unit as " unit",
    unit_records as " records",
    {% for field in fields %}
    {{ field.stored | identifier }} as {{ field.name | identifier }},
    {% endfor %}
from drawn
join store.versions using (version_id)
order by day, lot
