-- The single row that holds the site's state. schema/1/0_site.sql says what its columns mean.
select * from store.site
