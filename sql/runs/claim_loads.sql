-- Counts every load since the last night as having arrived with this run.
update store.loads set run_id = $run_id where run_id is null
