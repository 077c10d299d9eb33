-- Reads `staged` and `unparsed_cells`. Makes `entries`: the file's rows in the shape of
-- `store.versions`, with the numbers that stage 21 could read put back.
{% if repaired %}
create or replace temp table repairs as
select
    file_row,
    {% for position in repaired %}
    max(if(position = {{ position }}, number, null)) as r{{ position }},
    {% endfor %}
from unparsed_cells
where number is not null
group by file_row;
{% endif %}

create or replace temp view entries as
select
    file_row, record_id, person_id, checkup_date,
    {% for column in file.stored %}
    {% set p = column.position %}
    {{ "coalesce(v%d, r%d)" % (p, p) if p in repaired else "v%d" % p }} as {{ column.field.quoted }},
    {% endfor %}
from staged
{{ "left join repairs using (file_row)" if repaired }}
