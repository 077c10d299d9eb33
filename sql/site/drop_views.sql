-- Drops these views, so that they can be made again from today's SQL and settings.
{% for schema, view in views %}
drop view {{ schema | identifier }}.{{ view | identifier }};
{% endfor %}
