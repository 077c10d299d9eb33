-- The dates that the clock showed when the site was made and at each run, whatever `--as-of` said.
select started_at::date from runs
union
select loaded_on from store.loads where load_id = 1
