{# Pieces of SQL that several stages share. #}

{# The file's cells at some positions, a row each, so that one query can serve any number of columns. #}
{% macro one_row_per_cell(positions, person=none, cells="cells") %}
select
    file_row,
    part,
    {{ person.cell ~ " as person," if person }}
    unnest({{ positions }}::integer[]) as position,
    unnest([{% for position in positions %}c{{ position }}, {% endfor %}]::varchar[]) as cell
from {{ cells }}
{% endmacro %}

{# A typed number in the column's own unit, or null if no `convert` of the settings applies. #}
{% macro converted(columns, branch="null", day="null") %}
    case
        {% for column in columns %}
        {% for conversion in column.conversions %}
        when position = {{ column.position }}
            {% if conversion.below is not none %} and typed < {{ conversion.below | literal }} {% endif %}
            {% if conversion.above is not none %} and typed > {{ conversion.above | literal }} {% endif %}
            {% if conversion.unit %} and lower(typed_unit) = lower({{ conversion.unit | literal }}) {% endif %}
            {% if conversion.branch %} and {{ branch }} = {{ conversion.branch | literal }} {% endif %}
            {% if conversion.from_date %} and {{ day }} >= date '{{ conversion.from_date }}' {% endif %}
            then round(typed * {{ conversion.multiply | literal }} + {{ conversion.add | literal }}, 12)
        {% endfor %}
        {% endfor %}
        when false then null::double
    end
{% endmacro %}

{# Whether a column of a file departs from the settings: most of its cells are unknown to them. Of
   a column with two values, a tenth is enough if one of the two is gone, as when 0/1 became 1/2. #}
{% macro is_unexpected(unknown, filled, has_lost_a_value) -%}
(
    {{ unknown }} >= 3 and {{ unknown }} > {{ filled }} / 2
    or {{ unknown }} >= 5 and {{ unknown }} >= {{ filled }} / 10 and {{ has_lost_a_value }}
)
{%- endmacro %}

{# The loads whose changes were meant. One that mostly repeats what was known is an export, and the
   next export may put it right. #}
{% macro correcting_loads() -%}
select load_id from store.loads where status = 'loaded' and 2 * duplicates < rows_in_file
{%- endmacro %}

{# A file that is mostly old values is sent to bring them back. #}
{% macro is_stale(load_id, outdated_rows, all_rows) -%}
2 * {{ outdated_rows }} <= {{ all_rows }} and {{ load_id }} > (select last_load_of_format_1 from store.site)
{%- endmacro %}

{# A list of these columns' numbers, unnested to one row each. #}
{% macro numbers_of(columns, table="") -%}
unnest([{% for column in columns %}{{ table }}{{ column.field.quoted }}, {% endfor %}]::double[])
{%- endmacro %}
