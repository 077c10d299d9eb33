-- The loads that came before a day.
select load_id from store.loads where loaded_on < $day
