-- Returns the latest run, with the files of all runs of its night, and the last night done before it.
select
    night,
    status,
    (select coalesce(sum(files_loaded), 0) from runs where night = latest.night),
    (select max(night) from runs where status <> 'failed' and night < latest.night)
from runs as latest
order by run_id desc
limit 1
