{# Under their own names. No header starts with a space, so the columns beside them do. #}
{% macro features(fields) %}
{% for field in fields %}
    {{ field.stored | identifier }} as {{ field.name | identifier }},
{% endfor %}
{% endmacro %}
