-- The tables stay as they are, in a file that is laid out as site/attach_working.sql says. DuckDB
-- cannot append to a table whose row groups are larger than that, so no older release may write it.
update store.site set views_digest = null;
