-- Each column of clean_records, and whether it holds numbers, dates or text.
select column_name, case data_type when 'VARCHAR' then 'text' when 'DATE' then 'date' else 'number' end
from duckdb_columns()
where database_name = current_database() and schema_name = 'main' and table_name = 'clean_records'
