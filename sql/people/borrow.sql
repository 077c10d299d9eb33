-- Copies what a site knows of its people into a scratch warehouse, as its load 0. Returns the stored
-- files that have their birth dates.
attach {{ path | literal }} as site (read_only);
insert into store.people select * replace (0 as load_id) from site.store.people where is_current;
insert into store.people_holds select * replace (0 as load_id) from site.store.people_holds;
detach site;

select distinct digest from store.people where part_order is not null
