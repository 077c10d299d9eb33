-- Reads `cells`. Returns, per file and column of dates, the orders of day and month that fit every
-- readable cell, and cells that rule an order out. dialect.py then chooses one, since 03/04/2026
-- cannot be read alone.
{% from "cleaning/macros/clauses.sql" import one_row_per_cell %}
with spellings as materialized (
    select part, position, cell, tidy(cell) as text
    from (select distinct part, position, cell from ({{ one_row_per_cell(positions) }}))
),
each_way as (
    select part, position, cell, part_order, to_date(dashes, part_order) as day
    from (select *, dashed(text) as dashes from spellings where not is_blank(text))
    cross join unnest(['dmy', 'mdy', 'ymd']) as orders(part_order)
),
readings as (
    select
        part, position, cell,
        list_sort(list(part_order) filter (day is not null)) as orders,
        min(day) < max(day) as has_two_readings,
        min(day) as day,
        cell like '____-__-__ 00:00:00' as is_true_date
    from each_way
    group by part, position, cell
)
select
    part,
    position,
    list_reduce(list_distinct(list(orders) filter (day is not null)), lambda kept, next: list_intersect(kept, next)) as orders,
    min(cell) filter (has_two_readings) as ambiguous,
    min(cell) filter (not list_contains(orders, 'mdy')) as day_first,
    min(cell) filter (not list_contains(orders, 'dmy')) as month_first,
    min(cell) filter (day is null and not is_missing_word(cell)) as unreadable,
    -- A spreadsheet turned what it could into dates, in its own order, and left the rest as text.
    bool_or(len(orders) = 1) and not bool_or(has_two_readings)
        and max(day(day)) filter (is_true_date) <= 12
        and bool_or(is_true_date and day(day) <> month(day)) as was_swapped
from readings
group by part, position
