-- Reads `unparsed_cells` and a sample of `entries`. Adds to `unexpected_columns` the columns of
-- numbers in which most cells cannot be read, and those with two values in which this file has
-- others. Returns the whole table.
{% from "cleaning/macros/clauses.sql" import is_unexpected, numbers_of %}
{% macro sampled_values(columns) %}
(
    from (
        select unnest({{ columns | map(attribute="position") | list }}::integer[]) as position, {{ numbers_of(columns) }} as value
        from entries
        where file_row % $sample_step = 0
    )
    where value is not null
)
{% endmacro %}
{% set coded = features | selectattr("field.levels") | list %}

{% if has_unparsed %}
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
    select position, count(*) * $sample_step as cells from {{ sampled_values(features) }} group by position
)
select position, 'unreadable'
from unreadable
left join readable using (position)
where {{ is_unexpected("unreadable.cells", "(unreadable.cells + coalesce(readable.cells, 0))", "false") }};
{% endif %}

{% if coded %}
insert into unexpected_columns
with coded as (
    select position, value, list_contains(try_cast(levels as double[]), value) as is_known
    from {{ sampled_values(coded) }}
    join file_columns using (position)
    where is_guarded and reading = 'number' and len(levels) = 2
)
select position, 'unknown_levels'
from coded
group by position
having {{ is_unexpected("count(*) filter (not is_known)", "count(*)", "count(distinct value) filter (is_known) < 2") }};
{% endif %}

from unexpected_columns order by position;
