-- Whether the database has any table. A new one has none.
select count(*) > 0 from duckdb_tables() where database_name = current_database()
