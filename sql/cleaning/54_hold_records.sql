-- Reads `entries` and the guards' verdicts. Adds to `store.holds` the records that must wait
-- without a score, since a value of theirs departs from the settings or from the usual values.
-- A value that a later file changes is judged afresh.
{% for column in resent %}
delete from store.holds
where column_name = {{ column.field.name | literal }} and record_id in (
    select record_id
    from entries
    join {{ versions }} as old using (record_id)
    where is_current and entries.{{ column.field.quoted }}::varchar <> '(other)'
        and (entries.{{ column.field.quoted }} is distinct from old.{{ column.field.quoted }} or cause in ('unknown_levels', 'unreadable'))
);
{% endfor %}

{% for hold in holds %}
insert into store.holds
select distinct
    record_id, {{ hold.column.field.name | literal }}, $load_id,
    {{ hold.cause | literal }}, {{ hold.other | literal }}, {{ hold.ratio | literal }}, null
from entries
anti join (from store.holds where column_name = {{ hold.column.field.name | literal }}) using (record_id)
{% if hold.cause in ("unknown_levels", "unreadable") %}
where record_id is not null and file_row in (select file_row from cells where not is_blank(tidy({{ hold.column.cell }})));
{% else %}
where {{ hold.column.field.quoted }} not between {{ hold.lowest | literal }} and {{ hold.highest | literal }};
{% endif %}
{% endfor %}

-- A cell that names another unit is held alone. One outside the plausible range is only missing,
-- unless so many are that the unit must have changed.
insert into store.holds
with suspect as (
    select
        record_id, name, typed_unit,
        case problem when 'remark' then 'other_unit' else problem end as cause,
        count(*) over (partition by position, problem) as alike
    from unparsed_cells
    join file_columns using (position)
    left join limits using (position)
    anti join set_aside using (file_row)
    where is_feature and not is_accepted and record_id is not null and (
        problem in ('other_unit', 'out_of_range')
        -- The column's own unit is not known, but this value is far from its others.
        or problem = 'remark' and regexp_matches(typed_unit, '/|%') and number not between lowest and highest
    )
)
select distinct record_id, name, $load_id, suspect.cause, case when suspect.cause = 'other_unit' then typed_unit end, null, null
from suspect
anti join store.holds on holds.record_id = suspect.record_id and column_name = name
where suspect.cause = 'other_unit'
    or (alike >= $fewest and alike >= (select count(*) from staged) / 2);
