{# The file's cells at some positions, a row each, so that one query can serve any number of columns. #}
{% macro one_row_per_cell(positions, person=none) %}
select
    file_row,
    {{ person.cell ~ " as person," if person }}
    unnest({{ positions }}::integer[]) as position,
    unnest([{% for position in positions %}c{{ position }}, {% endfor %}]::varchar[]) as cell
from cells
{% endmacro %}
