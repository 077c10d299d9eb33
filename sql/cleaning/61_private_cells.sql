-- Reads `staged`. Notes in `store.private_cells` which row has each record's cell of the private
-- columns that the worklist shows. The cell itself stays in the stored text.
{% for column in file.on_worklist %}
delete from store.private_cells
where column_name = {{ column.field.name | literal }}
    and record_id in (select record_id from staged where has{{ column.position }} or $erases_blanks);

insert into store.private_cells
select record_id, {{ column.field.name | literal }}, $load_id, max(file_row), null
from staged
where has{{ column.position }} and record_id is not null
group by record_id;
{% endfor %}
