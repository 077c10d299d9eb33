-- The loads that came more than $days days ago.
select load_id from store.loads where $today - loaded_on > $days
