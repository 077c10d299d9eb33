-- Adds a file that could not be loaded to `store.loads`, so that it raises an alert. Returns its id.
insert into store.loads (load_id, file, status, loaded_on, reason)
select coalesce(max(load_id), 0) + 1, $file, 'set_aside', $loaded_on, $reason from store.loads
returning load_id
