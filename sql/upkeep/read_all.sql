-- Reads every cell of every table, which makes DuckDB verify each block's checksum.
{% for schema, table, _ in tables %}
select max(hash(columns(*))) from {{ schema | identifier }}.{{ table | identifier }};
{% endfor %}
