-- Replaces the inferred columns in store.found_columns with those of the frame `found`.
delete from store.found_columns;
insert into store.found_columns by name from found;
