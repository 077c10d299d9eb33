select run_id, night from runs order by run_id desc limit 1
