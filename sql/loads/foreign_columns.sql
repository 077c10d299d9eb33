-- Returns the names and types of the columns of a table in somebody else's DuckDB file.
select column_name, data_type
from information_schema.columns
where table_schema = $schema and table_name = $table
order by ordinal_position
