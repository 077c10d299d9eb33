-- Each spelling of a date under each order of its parts.
create or replace temp table date_readings as
with normal as (select position, cell, dashed(text) as day from spelled where reading = 'date')
select position, cell, part_order, to_date(day, part_order) as day
from normal, unnest(['dmy', 'mdy', 'ymd']) as orders(part_order);

-- Per column of dates: the orders that read every readable cell, and a cell that they disagree on.
with readable as (
    select position, cell, list(part_order) as orders, count(distinct day) as meanings
    from date_readings
    where day is not null
    group by position, cell
)
select
    position,
    list_reduce(list(orders), lambda kept, next: list_intersect(kept, next)) as orders,
    min(cell) filter (meanings > 1) as two_faced,
    min(cell) filter (not list_contains(orders, 'mdy')) as day_first,
    min(cell) filter (not list_contains(orders, 'dmy')) as month_first
from readable
group by position
