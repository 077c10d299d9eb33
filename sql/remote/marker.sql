-- Returns the text that says who keeps a table, or no row if there is no such table.
{% from "remote/macros.sql" import table_name with context %}
{% set schema, _, name = table.rpartition(".") %}
{% if dialect == "postgresql" %}
select coalesce(obj_description(oid, 'pg_class'), '') from pg_class where oid = to_regclass({{ table_name(table) | literal }})
{% elif dialect == "mysql" %}
select table_comment from information_schema.tables
where table_schema = {{ schema | literal if schema else "database()" }} and table_name = {{ name | literal }}
{% else %}
select coalesce(sql, '') from sqlite_master where name = {{ name | literal }} collate nocase
{% endif %}
