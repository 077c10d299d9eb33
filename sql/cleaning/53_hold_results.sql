-- Reads `labels`, for one outcome. Adds to `store.holds` the results that depart from the settings
-- or from the usual values. They are taken out of `labels`, so they count for nothing, and their
-- records wait without a score.
create or replace temp table held_cells as
select
    cell,
    if(problem = 'other_unit', problem, $cause) as cause,
    if(problem = 'other_unit', typed_unit, $other::varchar) as other
from labels
where position = {{ column.position }} and (
    problem = 'other_unit' and $is_under_contract
    or $cause = 'unreadable' and (is_stray or value is not null)
    or $cause in ('rescaled', 'swapped') and value is not null and number not between $lowest and $highest
);

update labels set value = null, label = null
where position = {{ column.position }} and cell in (select cell from held_cells);

create or replace temp view result_rows as
select coalesce(record_id, '') as record_id, case when record_id is null then person_id end as person_id, {{ column.cell }} as cell
from staged;

-- A result that comes again is judged afresh.
delete from store.holds
where column_name = $outcome and (record_id, coalesce(person_id, '')) in (
    select record_id, coalesce(person_id, '')
    from result_rows
    where cell in (select cell from held_cells union select cell from labels where position = {{ column.position }} and label is not null)
);

insert into store.holds
select distinct on (record_id, person_id) record_id, $outcome, $load_id, cause, other, $ratio::double, person_id
from result_rows
join held_cells using (cell)
order by all;
