-- Each spelling of a date under each order of its parts.
create or replace temp table date_readings as
with normal as (select position, cell, dashed(text) as day from spelled where reading = 'date')
select position, cell, part_order, to_date(day, part_order) as day
from normal, unnest(['dmy', 'mdy', 'ymd']) as orders(part_order);

-- Per column of dates: the orders that read every readable cell, and cells that tell against others.
with readings as (
    select
        position, cell,
        list(part_order) filter (day is not null) as orders,
        count(distinct day) as meanings,
        min(day) as day,
        cell like '____-__-__ 00:00:00' as is_true_date
    from date_readings
    group by position, cell
)
select
    position,
    list_reduce(list(orders) filter (meanings > 0), lambda kept, next: list_intersect(kept, next)) as orders,
    min(cell) filter (meanings > 1) as two_faced,
    min(cell) filter (not list_contains(orders, 'mdy')) as day_first,
    min(cell) filter (not list_contains(orders, 'dmy')) as month_first,
    min(cell) filter (meanings = 0 and not is_missing_word(cell)) as unreadable,
    -- A spreadsheet turned what it could into dates, in its own order, and left the rest as text.
    bool_or(len(orders) = 1) and max(meanings) = 1
        and max(day(day)) filter (is_true_date) <= 12
        and bool_or(is_true_date and day(day) <> month(day)) as was_swapped
from readings
group by position
