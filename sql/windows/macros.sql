{# How a stored value is held against the rule of an outcome in the future. The night and the exported
   query share it, so it keeps to SQL that translates to every engine. #}
{% from "terms/macros.sql" import exact %}

{% macro meets(value, rules) -%}
({% for rule in rules %}
{% if rule is string %}lower({{ value }}) = {{ rule | literal }}
{% else %}{{ value }} between {{ exact(rule.lowest) }} and {{ exact(rule.highest) }}
{% endif %} or {% endfor %} false)
{%- endmacro %}

{# Whether the person's latest value, up to and including the row's day, is positive. #}
{% macro is_case(value, window) -%}
{% set so_far = "over (partition by person_id order by checkup_date)" %}
coalesce(
    max(case when {{ meets(value, window.positive) }} then checkup_date end) {{ so_far }}
        >= coalesce(max(case when {{ meets(value, window.negative) }} then checkup_date end) {{ so_far }}, date '0001-01-01')
        and checkup_date is not null and person_id is not null,
    false
) or coalesce({{ meets(value, window.positive) }}, false)
{%- endmacro %}
