-- Returns the files that the site was offered, in the order in which they first came.
select file from store.loads group by file order by min(load_id)
