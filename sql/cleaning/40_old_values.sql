-- Reads `entries` and the records' history. Makes `old_values`: the cells that bring back a value
-- which a later load has corrected, as a cumulative export does when the correction never reached
-- its source. Returns their columns.
{% from "cleaning/macros/clauses.sql" import correcting_loads, is_stale %}
create or replace temp table old_values as
with history as (
    select *, lead(load_id) over in_turn as changed_by, lead(version_id) over in_turn as next_id
    from {{ versions }}
    semi join known using (record_id)
    semi join (from store.loads where status = 'loaded') using (load_id)
    window in_turn as (partition by record_id order by version_id)
),
superseded as (
    select earlier.*, known.version_id as current_id
    from history as earlier
    join known using (record_id)
    -- A held value is no correction.
    anti join store.holds using (record_id)
    where not is_current and earlier.load_id < known.load_id and changed_by in ({{ correcting_loads() }})
),
found as (
    select new.file_row, record_id, unnest([
        {% for column in file.stored %}
        case
            when new.{{ column.field.quoted }} = earlier.{{ column.field.quoted }}
                and new.{{ column.field.quoted }} is distinct from corrected.{{ column.field.quoted }}
                and new.{{ column.field.quoted }} is distinct from latest.{{ column.field.quoted }}
            then {{ column.position }}
        end,
        {% endfor %}
    ]::integer[]) as position
    from entries as new
    join superseded as earlier using (record_id)
    join history as corrected on corrected.version_id = earlier.next_id
    join history as latest on latest.version_id = earlier.current_id
    {% for column in file.outcomes %}
    union all
    select staged.file_row, staged.record_id, position
    from staged
    join labels on position = {{ column.position }} and cell = {{ column.cell }}
    join store.issues as earlier
        on earlier.problem = 'corrected' and earlier.record_id = staged.record_id
        and column_name = labels.outcome and lower(earlier.value) = lower(labels.value)
    join store.results as latest on latest.outcome = labels.outcome and latest.record_id = staged.record_id
    where (latest.label is distinct from labels.label or latest.number <> labels.number)
        and latest.load_id in ({{ correcting_loads() }})
    {% endfor %}
),
-- Of an id that the file has twice, only the later row counts.
last_rows as (
    select max(file_row) as file_row from staged semi join found using (record_id) group by record_id
)
select distinct * from found semi join last_rows using (file_row) where position is not null;

select distinct position
from old_values
where {{ is_stale("$load_id", "(select count(distinct file_row) from old_values)", "(select count(*) from staged)") }}
