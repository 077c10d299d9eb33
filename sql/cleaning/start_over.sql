-- Cleaning everything again builds the records afresh beside the stored ones.
create or replace temp table rebuilt as from store.versions limit 0;
delete from store.results;
delete from store.unmatched_results;
delete from store.holds;
delete from store.issues;
delete from store.late_values;
delete from store.private_cells;
delete from store.spellings where not list_contains($categories::varchar[], column_name);
