-- Per column of dates: the orders that read every readable cell, and cells that tell against others.
with spellings as materialized (
    select position, cell, tidy(cell) as text
    from (
        {% for column in columns %}
        select distinct {{ column.position }} as position, {{ column.cell }} as cell from cells
        {{ "union all" if not loop.last }}
        {% endfor %}
    )
),
each_way as (
    select position, cell, part_order, to_date(dashes, part_order) as day
    from (select *, dashed(text) as dashes from spellings where not is_blank(text))
    cross join unnest(['dmy', 'mdy', 'ymd']) as orders(part_order)
),
readings as (
    select
        position, cell,
        list_sort(list(part_order) filter (day is not null)) as orders,
        min(day) < max(day) as is_two_faced,
        min(day) as day,
        cell like '____-__-__ 00:00:00' as is_true_date
    from each_way
    group by position, cell
)
select
    position,
    list_reduce(list_distinct(list(orders) filter (day is not null)), lambda kept, next: list_intersect(kept, next)) as orders,
    min(cell) filter (is_two_faced) as two_faced,
    min(cell) filter (not list_contains(orders, 'mdy')) as day_first,
    min(cell) filter (not list_contains(orders, 'dmy')) as month_first,
    min(cell) filter (day is null and not is_missing_word(cell)) as unreadable,
    -- A spreadsheet turned what it could into dates, in its own order, and left the rest as text.
    bool_or(len(orders) = 1) and not bool_or(is_two_faced)
        and max(day(day)) filter (is_true_date) <= 12
        and bool_or(is_true_date and day(day) <> month(day)) as was_swapped
from readings
group by position
