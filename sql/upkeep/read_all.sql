{% for schema, table, _ in tables %}
select max(hash(columns(*))) from {{ schema | identifier }}.{{ table | identifier }};
{% endfor %}
