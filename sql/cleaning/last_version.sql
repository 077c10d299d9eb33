select coalesce(max(version_id), 0) from {{ versions }}
