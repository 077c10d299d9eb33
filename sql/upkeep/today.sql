-- The date of the site's latest night.
select today from store.site
