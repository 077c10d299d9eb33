delete from store.found_columns;
insert into store.found_columns by name from found;
