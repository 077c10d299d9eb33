{# The features under their own names, each clipped if it is in `bounds`. No header starts with a
   space, so the columns that are selected beside them do, and no name can clash. A history
   feature is read under its own name. #}
{% from "scoring/macros.sql" import clip %}
{% macro features(fields, bounds={}) %}
{% for field in fields %}
    {% set value, pair = field.quoted | default(field.name | identifier), bounds.get(field.name) %}
    {{ clip(value, "%.17e" % pair.lower, "%.17e" % pair.upper) if pair else value }} as {{ field.name | identifier }},
{% endfor %}
{% endmacro %}
