-- The latest run, for `run` and `status` to show.
select run_id, night, status, error, files_loaded, scores_written, models_trained
from runs
order by run_id desc
limit 1
