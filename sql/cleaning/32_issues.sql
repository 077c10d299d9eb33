-- Reads the problems found so far. Adds to `store.issues` every cell that was not taken as typed,
-- and every row that was not taken at all. A cell is quoted only if it cannot be about one person.
{% from "cleaning/macros/clauses.sql" import one_row_per_cell %}
insert into store.issues
with rows_kept as (
    select file_row, record_id from staged
    union all
    select file_row, record_id from set_aside where problem = 'no_key'
),
cell_issues as (
    select file_row, record_id, position, cell, problem, number::varchar as taken_as, is_quotable
    from unparsed_cells
    anti join (from set_aside where problem <> 'no_key') using (file_row)
    {% if flawed %}
    union all
    select file_row, record_id, position, cell, problem, taken_as, is_quotable
    from ({{ one_row_per_cell(flawed) }})
    join flawed_spellings using (position, cell)
    join rows_kept using (file_row)
    {% endif %}
),
found as (
    select file_row, record_id, name as column_name, if(is_quotable, cell, '(private)') as value, problem, taken_as
    from cell_issues
    join file_columns using (position)
    where problem is not null
    union all
    select file_row, case when problem not in ('not_a_record', 'forgotten') then record_id end, null, value, problem, null
    from set_aside
    union all
    select file_row, record_id, null, null, flaw, null from staged where flaw is not null
    {% if file.rare_tests %}
    union all
    select unnest({{ file.rare_tests | list }}::bigint[]), null, null, null, 'rare_test', null
    {% endif %}
    union all
    select max(file_row), record_id, null, null, 'repeated_id', null
    from staged
    semi join repeated using (record_id)
    group by record_id
    having count(distinct hash(
        unparsed
        {%- for column in file.stored %}, v{{ column.position }}{% endfor %}
        {%- for column in file.outcomes %}, {{ column.cell }}{% endfor %}
    )) > 1
)
-- An export that overlaps yesterday's brings yesterday's issues again.
select $load_id, found.*
from found
anti join store.issues as earlier
    on earlier.record_id = found.record_id
    and earlier.problem = found.problem
    and coalesce(earlier.column_name, '') = coalesce(found.column_name, '')
    and coalesce(earlier.value, '') = coalesce(found.value, '')
