-- The input columns of store.versions. duckdb_columns() would bind every view first.
select name from pragma_table_info('store.versions') where contains(name, ':') order by cid
