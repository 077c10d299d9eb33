{% for schema, view in views %}
drop view {{ schema | identifier }}.{{ view | identifier }};
{% endfor %}
