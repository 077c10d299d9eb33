"""The connection to DuckDB, the format of its file, and undoing a command."""
