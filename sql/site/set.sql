-- Sets one column of store.site, the single row that holds the site's state.
update store.site set {{ name | identifier }} = $value
