-- Returns each day's sums of one measure of a feature around a change. Held records are left out, and typing
-- errors are pulled in, as monitoring does.
with dated as (
    select {{ "checkup_date" if has_dates else "load_days.day" }} as day, {{ field.quoted }} as reading
    from store.records
    {% if not has_dates %}
    join store.load_days on load_days.load_id = first_load_id
    {% endif %}
    where record_id not in (select record_id from store.holds)
    {% if branch_field %}
        and {{ branch_field.quoted }} = $branch
    {% endif %}
),
near as (
    select * from dated
    where day between $since::date - 366 and greatest($since::date + 31, (from store.tomorrow))
    qualify day >= $since or dense_rank() over (partition by day < $since order by day desc) <= $days_before
),
measured as (
    {% if measure == "missing" %}
    select day, (reading is null)::double as value from near
    {% elif measure == "level" %}
    select day, ({{ "format('{:g}', reading)" if field.type == "number" else "reading::varchar" }} = $level)::double as value
    from near
    where reading is not null
    {% else %}
    select day, greatest(2 * low - high, least(2 * high - low, reading)) as value
    from near, (select quantile_cont(reading, 0.01) as low, quantile_cont(reading, 0.99) as high from near)
    where reading is not null
    {% endif %}
)
select day, day, count(*), fsum(value), fsum(value * value), 0.0::double
from measured
group by day
order by day
