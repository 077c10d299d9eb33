-- Returns the tables and views of somebody else's DuckDB file, each with its columns and their types.
select table_name, table_schema, list([column_name, data_type] order by ordinal_position)
from information_schema.columns
group by table_name, table_schema
order by table_schema = 'main', table_name
