-- The id of the latest load, or 0. Recovery returns the files of later ones to the inbox.
select coalesce(max(load_id), 0) from store.loads
