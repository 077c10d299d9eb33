"""The only code that talks to DuckDB: load, migrate, query, publish."""
