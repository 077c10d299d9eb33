-- Adds to `departures` the columns of numbers in which most cells cannot be read, and those with
-- two values in which this file has others.
{% from "cleaning/departures.sql" import departs %}
{% if file.has_odd_cells %}
insert into departures
with unreadable as (
    select position, count(*) as cells
    from odd_cells
    semi join (from number_readings where problem in ('not_a_number', 'unsaved_formula')) using (position, cell)
    semi join (from file_columns where is_guarded) using (position)
    anti join set_aside using (file_row)
    group by position
),

readable as (
    select position, count(*) * $sample_step as cells from sampled_values group by position
)

select position, 'unreadable'
from unreadable
left join readable using (position)
where {{ departs("unreadable.cells", "(unreadable.cells + coalesce(readable.cells, 0))", "false") }};
{% endif %}

insert into departures
with coded as (
    select position, value, list_contains(try_cast(levels as double[]), value) as is_known
    from sampled_values
    join file_columns using (position)
    where is_guarded and reading = 'number' and len(levels) = 2
)

select position, 'unknown_levels'
from coded
group by position
having {{ departs("count(*) filter (not is_known)", "count(*)", "count(distinct value) filter (is_known) < 2") }};

from departures order by position;
