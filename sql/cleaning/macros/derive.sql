{# Versions with their derived features. An expression sees each published column under its own
   name, and the derived ones above it. It cannot see a result. #}
{% macro derive(source, layout, derived) %}
{% set date_column = layout.settings.records.date %}
select
    unnest("version:"),
    {% for field in derived %}
    {% set value = field.name | identifier %}
    {% if field.type == "number" %}
    case when isfinite({{ value }}::double) then {{ value }}::double end
    {% else %}
    {{ value }}::varchar
    {% endif %} as {{ field.quoted }},
    {% endfor %}
from (
    select
        "version:",
        {% for field in derived %}
        try(
            {{ field.rules.expression }}
        ) as {{ field.name | identifier }},
        {% endfor %}
    from (
        select
            version as "version:",
            checkup_date,
            {% if date_column and date_column | lower != "checkup_date" %}
            checkup_date as {{ date_column | identifier }},
            {% endif %}
            {% for field in layout.stored if not field.rules.expression %}
            {{ field.quoted }} as {{ field.published | identifier }},
            {% endfor %}
        from {{ source }} as version
    )
)
{% endmacro %}
