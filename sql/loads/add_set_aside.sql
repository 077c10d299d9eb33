insert into store.loads (load_id, file, status, loaded_on, reason)
select coalesce(max(load_id), 0) + 1, $file, 'set_aside', $loaded_on, $reason from store.loads
returning load_id
