-- Returns the tables and views of somebody else's DuckDB file.
select table_name, table_schema
from information_schema.tables
order by table_schema = 'main', table_name
