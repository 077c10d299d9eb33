-- The typed columns of store.versions, which are named like `number:hgb`.
select column_name
from duckdb_columns()
where schema_name = 'store' and table_name = 'versions' and contains(column_name, ':')
order by column_index
