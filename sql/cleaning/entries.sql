-- The file's rows in the shape of `store.versions`, with the odd numbers put back.
create or replace temp table repairs as
select
    file_row,
    {% for position in repaired %}
    any_value(number) filter (position = {{ position }}) as r{{ position }},
    {% endfor %}
from odd_cells
join number_readings using (position, cell)
where number is not null
group by file_row;

create or replace temp view entries as
select
    file_row,
    record_id,
    person_id,
    checkup_date,
    {% for column in file.stored %}
    {% set p = column.position %}
    {{ "coalesce(v%d, r%d)" % (p, p) if p in repaired else "v%d" % p }} as {{ column.field.stored | identifier }},
    {% endfor %}
from staged
{% if repaired %}
left join repairs using (file_row)
{% endif %}
