-- Gives a new table in PostgreSQL its primary key.
{% from "remote/macros.sql" import table_name with context %}
alter table {{ table_name(table) }} add primary key (record_id, outcome);
