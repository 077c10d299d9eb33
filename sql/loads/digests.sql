select distinct digest from store.loads where digest is not null
