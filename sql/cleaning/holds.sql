-- A value that a later file gives again is judged afresh.
{% for column in file.numbers if column.field.name in held %}
delete from store.holds
where column_name = {{ column.field.name | literal }}
    and record_id in (select record_id from entries where {{ column.field.stored | identifier }} is not null);
{% endfor %}

{% for hold in holds %}
insert into store.holds
select distinct
    record_id, {{ hold.column.field.name | literal }}, $load_id,
    {{ hold.cause | literal }}, {{ hold.other | literal }}, {{ hold.ratio | literal }}
from entries
where {{ hold.column.field.stored | identifier }} not between {{ hold.lowest | literal }} and {{ hold.highest | literal }};
{% endfor %}

-- A cell that names another unit is held alone. One outside the plausible range is only missing,
-- unless so many are that the unit must have changed.
insert into store.holds
with suspect as (
    select
        record_id, name, problem, typed_unit,
        count(*) over (partition by position, problem) as alike
    from odd_cells
    join number_readings using (position, cell)
    join file_columns using (position)
    join staged using (file_row)
    where problem in ('other_unit', 'out_of_range') and is_feature and not $accepted
)
select distinct record_id, name, $load_id, problem, case when problem = 'other_unit' then typed_unit end, null
from suspect
anti join store.holds on holds.record_id = suspect.record_id and column_name = name
where problem = 'other_unit'
    or (alike >= $fewest and alike >= $share * (select count(*) from staged));
