-- The latest runs that published a night, newest first. They tell the scheduler what is due.
select night, started_at, scheduled from runs where status <> 'failed' order by run_id desc limit 100
