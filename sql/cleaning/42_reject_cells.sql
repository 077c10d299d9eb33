-- Runs after stage 40 and after stage 41, on the table that it made. Each cell in that table
-- becomes an issue and a blank, so that the stored value stands.
{% for column in columns %}
{% set p = column.position %}
insert into store.issues (load_id, file_row, record_id, column_name, value, problem)
select $load_id, file_row, record_id, {{ column.field.name | literal }} as column_name, value, $problem
from {{ rejected }}
join (select file_row, if(is_harmless(tidy({{ column.cell }})), {{ column.cell }}, '(private)') as value from cells) using (file_row)
where position = {{ p }} and (record_id, value) not in (
    select record_id, value from store.issues
    where problem = $problem and column_name = {{ column.field.name | literal }}
);

update staged set {{ column.cell if column.reading == "outcome" else "v%d" % p }} = null
where file_row in (select file_row from {{ rejected }} where position = {{ p }});
{% if p in repaired %}
update repairs set r{{ p }} = null where file_row in (select file_row from {{ rejected }} where position = {{ p }});
{% endif %}
{% endfor %}
