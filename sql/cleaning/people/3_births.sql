-- Reads birth dates from the stored text, since the database is published and must not hold them.
-- Makes `births`, those that `persons` had before this load, and `born`, those in this file's rows.
{% from "cleaning/people/macros.sql" import with_birth %}
create or replace temp table births (person_id varchar, column_name varchar, birth date);
create or replace temp table born (file_row bigint, column_name varchar, birth date, problem varchar);

{% for each in birth_files %}
create or replace temp table birth_cells as
select person_id, c{{ each.position }} as cell
from (
    from store.people
    semi join persons using (person_id)
    where is_current and column_name = {{ each.column | literal }} and digest = {{ each.digest | literal }}
)
join read_parquet({{ each.path(landed.path.parent) | literal }}, hive_partitioning = false) using (file_row);

insert into births
select person_id, {{ each.column | literal }}, birth
from ({{ with_birth("from birth_cells", each.part_order, "date '%s'" % each.received_on) }});
{% endfor %}

{% for column in file.births %}
create or replace temp table birth_cells as
select file_row, {{ column.cell }} as cell from cells semi join staged using (file_row);

insert into born
select file_row, {{ column.field.name | literal }}, birth, problem
from ({{ with_birth("from birth_cells", column.date_order or "dmy", "$received_on") }});
{% endfor %}

-- Such a cell is never quoted. One that an earlier load had is not reported again.
insert into store.issues (load_id, file_row, record_id, column_name, value, problem)
select $load_id, file_row, record_id, column_name, '(private)', problem
from born
join staged using (file_row)
anti join store.issues using (record_id, column_name, problem)
where problem is not null;

-- Two birth dates under one id may be two people.
insert into store.issues (load_id, file_row, record_id, problem)
select $load_id, max(file_row), record_id, 'repeated_id'
from born
join staged using (file_row)
semi join repeated using (record_id)
anti join (from store.issues where problem = 'repeated_id') using (record_id)
group by record_id
having min(birth) <> max(birth)
