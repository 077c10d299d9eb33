select column_name
from duckdb_columns()
where schema_name = 'store' and table_name = 'versions' and contains(column_name, ':')
order by column_index
