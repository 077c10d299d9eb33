select count(*) > 0 from duckdb_tables() where not temporary
