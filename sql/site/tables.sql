-- Each stored table with its columns, for work that must reach all of them.
select schema_name, table_name, list(column_name order by column_index)
from duckdb_columns()
semi join (from duckdb_tables() where not temporary) using (database_name, schema_name, table_name)
group by all
order by all
