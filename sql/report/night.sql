-- The latest run, and the last earlier night that was reported.
select
    run_id,
    night,
    status,
    coalesce(files_loaded, 0),
    (select max(night) from runs as earlier where status = 'done' and earlier.night < latest.night)
from runs as latest
order by run_id desc
limit 1
