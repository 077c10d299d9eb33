update store.loads set run_id = $run_id where run_id is null
