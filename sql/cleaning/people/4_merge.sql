-- Reads `entries` and `born` of a table of people. Puts its cells in `store.people`, where a person's
-- newest value counts and a blank erases nothing unless the load asks. Writes the load's counts.
create or replace temp table person_cells as
with all_cells as (
    select null::varchar as person_id, null::bigint as file_row, null::varchar as column_name,
        null::varchar as value, null::date as birth, null::integer as position, null::varchar as part_order,
        false as is_filled
    where false
    {% for column in file.stored %}
    union all by name
    select person_id, file_row, {{ column.field.name | literal }} as column_name,
        {{ column.field.quoted }}::varchar as value, {{ column.field.quoted }} is not null as is_filled
    from entries
    {% endfor %}
    {% for column in file.births %}
    union all by name
    select person_id, file_row, column_name, birth, {{ column.position }} as position,
        {{ (column.date_order or "dmy") | literal }} as part_order, birth is not null as is_filled
    from born join staged using (file_row)
    where column_name = {{ column.field.name | literal }}
    {% endfor %}
    {% for column in file.on_worklist %}
    union all by name
    select person_id, file_row, {{ column.field.name | literal }} as column_name,
        {{ column.position }} as position, has{{ column.position }} as is_filled
    from staged
    {% endfor %}
),
-- A column may serve in two ways, as a birth date does that the worklist shows.
newest as (
    select *, concat(position is null, part_order is null) as use
    from all_cells
    where is_filled or $erases_blanks
    qualify row_number() over (partition by person_id, column_name, use order by is_filled desc, file_row desc) = 1
)
select
    new.*,
    old.rowid as old_row,
    case
        when new.position is null then new.value is distinct from old.value
        when new.part_order is not null then new.birth is distinct from births.birth
        else new.is_filled <> (old.person_id is not null)
    end as is_changed,
    -- A name or a phone cannot be compared here, so the newest is taken.
    is_changed or new.position is not null and new.part_order is null as is_taken
from newest as new
left join store.people as old
    on old.is_current and old.person_id = new.person_id and old.column_name = new.column_name
    and concat(old.position is null, old.part_order is null) = new.use
left join births on births.person_id = new.person_id and births.column_name = new.column_name;

-- Former values are kept, so that a void load's can be traced. A former name's place is not.
update store.people set is_current = false where rowid in (select old_row from person_cells where is_changed);
delete from store.people where rowid in (select old_row from person_cells where is_taken and not is_changed);

insert into store.people
select person_id, column_name, value, true, $load_id, file_row,
    case when position is not null then {{ landed.digest | literal }} end, position, part_order, $received_on
from person_cells
where is_taken and is_filled;

delete from births where (person_id, column_name) in (
    select person_id, column_name from person_cells where part_order is not null
);
insert into births select person_id, column_name, birth from person_cells where part_order is not null;

-- A held value that this file replaces has been judged afresh.
delete from store.people_holds
using person_cells as new
where new.person_id = people_holds.person_id and new.column_name = people_holds.column_name
    and new.value is distinct from '(other)' and (is_changed or cause in ('unknown_levels', 'unreadable'));

insert into store.people_holds by name
select distinct holds.* exclude (record_id, person_id), staged.person_id
from store.holds
join staged using (record_id)
anti join store.people_holds as held on held.person_id = staged.person_id and held.column_name = holds.column_name
where holds.load_id = $load_id;

delete from store.holds where load_id = $load_id and record_id in (select record_id from staged);

with counted as (
    select
        coalesce(sum(file_rows), 0) as taken,
        coalesce(sum(file_rows) filter (person_id in (select person_id from person_cells where is_changed)), 0) as changed,
        (select coalesce(sum(file_rows), 0) from set_aside) as aside
    from staged
)
-- The rest of a REDCap export was counted with its checkups.
{% set has_more = "(taken + aside < rows_in_file)::integer" %}
update store.loads set
    rows_loaded = changed + rows_loaded * {{ has_more }},
    duplicates = taken - changed + duplicates * {{ has_more }},
    rows_set_aside = aside + rows_set_aside * {{ has_more }}
from counted
where load_id = $load_id
