{# The `number` to store for a cell with a `flag`, such as <0.05. The column of an outcome in the future
   is held against its rule, so there the number must lie on the same side as the cell's whole range. #}
{% from "windows/macros.sql" import meets %}

{% macro side(value, window) -%}
case when {{ meets(value, window.positive) }} then 1 when {{ meets(value, window.negative) }} then 0 end
{%- endmacro %}

{% macro on_its_side(file) %}
{% set far_end = "if(regexp_matches(flag, '[<≤]|小于'), -1e30, 1e30)" %}
{% set near_end = "if(regexp_matches(flag, '[=≤≥]'), number, nextafter(number, %s))" % far_end %}
case
    {% for column in file.numbers if column.field.name in file.layout.windows %}
    {% set window = file.layout.windows[column.field.name] %}
    when position = {{ column.position }} and regexp_matches(flag, '[<>≤≥]|[小大]于') then case
        when {{ side("number", window) }} is not distinct from {{ side(far_end, window) }} then number
        when {{ side(near_end, window) }} is not distinct from {{ side(far_end, window) }} then {{ near_end }}
    end
    {% endfor %}
    when true then number
end
{% endmacro %}
