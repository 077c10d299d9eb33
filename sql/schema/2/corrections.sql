-- A file of this format is also laid out as site/attach_working.sql says. DuckDB cannot append to a
-- table whose row groups are larger than that, so no older release may write it.

-- Up to this load, the newest value always counted. Cleaning those again must not change that.
alter table store.site add column last_load_of_format_1 integer;
update store.site set last_load_of_format_1 = (select coalesce(max(load_id), 0) from store.loads);
