-- Cells that bring back a value which a later load has corrected, as a cumulative export does when
-- the correction never reached its source. Gives the columns that have any.
{% set columns = file.stored | rejectattr("reading", "eq", "private") | list %}
create or replace temp table outdated as
with superseded as (
    select earlier.*, known.version_id as current_id
    from {{ versions }} as earlier
    join known using (record_id)
    semi join (from store.loads where status = 'loaded') as loads on loads.load_id = earlier.load_id
    -- A held value is no correction.
    anti join store.holds using (record_id)
    where not is_current and earlier.load_id < known.load_id
),
found as (
    select new.file_row, record_id, unnest([
        {% for column in columns %}
        {% set name = column.field.stored | identifier %}
        case when new.{{ name }} = earlier.{{ name }} and new.{{ name }} is distinct from latest.{{ name }} then {{ column.position }} end,
        {% endfor %}
    ]::integer[]) as position
    from entries as new
    join superseded as earlier using (record_id)
    join {{ versions }} as latest on latest.version_id = current_id
    {% for column in file.outcomes %}
    union all
    select staged.file_row, staged.record_id, position
    from staged
    join labels on position = {{ column.position }} and cell = {{ column.cell }}
    join store.issues as earlier
        on earlier.problem = 'corrected' and earlier.record_id = staged.record_id
        and column_name = labels.outcome and lower(earlier.value) = lower(labels.value)
    join store.results as latest on latest.outcome = labels.outcome and latest.record_id = staged.record_id
    where latest.label is distinct from labels.label or latest.number <> labels.number
    {% endfor %}
),
-- Of an id that the file has twice, only the later row counts.
last_rows as (
    select max(file_row) as file_row from staged semi join found using (record_id) group by record_id
)
select distinct * from found semi join last_rows using (file_row) where position is not null;

-- A file of nothing else is sent to take the corrections back.
select distinct position
from outdated
where (select count(distinct file_row) from outdated) < (select count(*) from staged)
