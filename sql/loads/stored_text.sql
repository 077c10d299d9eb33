-- Returns which file holds a load's cells, and their headers.
select digest, headers from store.loads where load_id = $load_id and digest is not null
