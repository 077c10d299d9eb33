{# A typed number in the column's own unit, or null if no `convert` of the settings applies. #}
{% macro converted(columns) %}
    case
        {% for column in columns %}
        {% for conversion in column.conversions %}
        when position = {{ column.position }}
            {% if conversion.below is not none %} and typed < {{ conversion.below | literal }} {% endif %}
            {% if conversion.above is not none %} and typed > {{ conversion.above | literal }} {% endif %}
            {% if conversion.unit %} and lower(typed_unit) = lower({{ conversion.unit | literal }}) {% endif %}
            then round(typed * {{ conversion.multiply | literal }} + {{ conversion.add | literal }}, 12)
        {% endfor %}
        {% endfor %}
        when false then null::double
    end
{% endmacro %}
