-- One row: tomorrow's date. Any later date in a record is taken to be mistyped. It avoids
-- `current_date`, whose extension R's client lacks and cannot download in a hospital.
create or replace view store.tomorrow as
select greatest(today, now()::timestamp::date) + 1 as day from store.site;
