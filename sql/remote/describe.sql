-- Returns no row, but the names and types of a source's columns.
{% from "remote/macros.sql" import pulled with context %}
select * from {{ pulled(table, query) }} limit 0
