-- Each stored view, so that all can be dropped before they are made again.
select schema_name, view_name from duckdb_views() where not internal and not temporary
