{# The columns that a baseline may read, under their names in clean_records. A result is not among them. #}
{% macro readable(layout) %}
select version_id as " version", coalesce(person_id, record_id) as " person",
    {% for field in layout.stored %}{{ field.quoted }} as {{ field.published | identifier }}, {% endfor %}
from store.versions
{% endmacro %}

{# Each baseline's score, as a list. One that cannot be worked out, such as the logarithm of 0, is missing. #}
{% macro baseline_scores(expressions) %}
[
    {% for expression in expressions %}
    try((
        {{ expression }}
    )::double),
    {% endfor %}
]
{% endmacro %}
