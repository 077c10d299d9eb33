{# Not least() and greatest(): they skip NULL, and would turn a missing value into a bound. #}
{% macro clip(value, lower, upper) -%}
case when {{ value }} < {{ lower }} then {{ lower }} when {{ value }} > {{ upper }} then {{ upper }} else {{ value }} end
{%- endmacro %}
