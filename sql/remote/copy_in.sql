-- Takes a target's new rows into PostgreSQL, as CSV.
{% from "remote/macros.sql" import table_name with context %}
copy {{ table_name(table) }} ({{ columns | map("identifier") | join(", ") }}) from stdin (format csv)
