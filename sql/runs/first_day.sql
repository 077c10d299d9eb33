-- The day of the site's first load. No night before it can be overdue.
select min(loaded_on) from store.loads
