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

-- `sampled` is a few thousand of them, spread over the file, for the guards.
{% for view, step in [("entries", 1), ("sampled", sample_step)] %}
{% set chosen = "where file_row %% %d = 0" % step if step > 1 else "" %}
create or replace temp view {{ view }} as
select
    file_row,
    record_id,
    person_id,
    checkup_date,
    {% for column in file.stored %}
    {% set p = column.position %}
    {{ "coalesce(v%d, r%d)" % (p, p) if p in repaired else "v%d" % p }} as {{ column.field.stored | identifier }},
    {% endfor %}
from (from staged {{ chosen }})
{% if repaired %}
left join (from repairs {{ chosen }}) using (file_row)
{% endif %};
{% endfor %}
