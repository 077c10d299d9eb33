select distinct column_name from store.holds
