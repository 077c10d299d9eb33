-- A later date than this is mistyped. Not `current_date`: that needs an extension which R's client
-- lacks, and cannot download in a hospital.
create or replace view store.tomorrow as
select greatest(today, now()::timestamp::date) + 1 as day from store.site;
