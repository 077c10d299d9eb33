-- Drops the windows of what is no longer an outcome in the future.
delete from store.windows where not list_contains($outcomes::varchar[], outcome)
