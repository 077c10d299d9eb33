select night, started_at, scheduled from runs where status <> 'failed' order by run_id desc limit 100
