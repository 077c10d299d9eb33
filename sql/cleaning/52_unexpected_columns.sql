-- Reads `unparsed_cells` and `sampled_values`. Adds to `unexpected_columns` the columns of numbers
-- in which most cells cannot be read, and those with two values in which this file has others.
-- Returns the whole table.
{% from "cleaning/macros/clauses.sql" import is_unexpected %}
insert into unexpected_columns
with unreadable as (
    select position, count(*) as cells
    from unparsed_cells
    semi join (from file_columns where is_guarded) using (position)
    anti join set_aside using (file_row)
    where problem in ('not_a_number', 'unsaved_formula')
    group by position
),
readable as (
    select position, count(*) * $sample_step as cells from sampled_values group by position
)
select position, 'unreadable'
from unreadable
left join readable using (position)
where {{ is_unexpected("unreadable.cells", "(unreadable.cells + coalesce(readable.cells, 0))", "false") }};

insert into unexpected_columns
with coded as (
    select position, value, list_contains(try_cast(levels as double[]), value) as is_known
    from sampled_values
    join file_columns using (position)
    where is_guarded and reading = 'number' and len(levels) = 2
)
select position, 'unknown_levels'
from coded
group by position
having {{ is_unexpected("count(*) filter (not is_known)", "count(*)", "count(distinct value) filter (is_known) < 2") }};

from unexpected_columns order by position;
