{# Whether a column of a file departs from the settings: most of its cells are unknown to them. Of
   a column with two values, a tenth is enough if one of the two is gone, as when 0/1 became 1/2. #}
{% macro departs(unknown, filled, has_lost_a_value) -%}
(
    {{ unknown }} >= 3 and {{ unknown }} > {{ filled }} / 2
    or {{ unknown }} >= 5 and {{ unknown }} >= {{ filled }} / 10 and {{ has_lost_a_value }}
)
{%- endmacro %}
