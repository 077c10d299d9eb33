-- Ends a row of `runs` with its status, its steps' times, and counts of what it wrote.
update runs set
    status = $status,
    error = $error,
    finished_at = now(),
    seconds = map($steps::varchar[], $seconds::double[]),
    files_loaded = (select count(*) from store.loads where run_id = $run_id and status = 'loaded'),
    scores_written = (select count(*) from scores where run_id = $run_id),
    models_trained = (select count(*) from models where run_id = $run_id)
where run_id = $run_id
