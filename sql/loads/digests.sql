-- Returns the digests that name the files of stored text, so that any other file can be removed.
select distinct digest from store.loads where digest is not null
