-- Whether the working file must be copied afresh, after an erasure or because much of it is free.
-- DuckDB reuses free blocks but does not give them back, and every snapshot would hold them.
select must_rewrite, first_snapshot, free_blocks > greatest(16, total_blocks / 6) as is_bloated
from store.site, pragma_database_size()
where database_name = current_database()
