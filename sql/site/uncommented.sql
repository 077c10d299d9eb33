-- The published columns that have no comment yet.
select table_name, column_name
from duckdb_columns()
where schema_name = 'main' and database_name = current_database() and not internal and comment is null
