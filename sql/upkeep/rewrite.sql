-- Only what a query can still see is copied.
update store.site set must_rewrite = false, first_snapshot = $first_snapshot;
attach $path as rewritten (storage_version {{ storage_version | literal }});
copy from database working to rewritten;
checkpoint rewritten;
detach rewritten;
