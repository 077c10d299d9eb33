-- Adds a row to `runs` and gives its id. The settings are stored too, unless they are known.
insert into store.settings
select $settings_id, $settings where $settings_id not in (select settings_id from store.settings);

insert into runs (run_id, night, status, scheduled, started_at, code_version, settings_id)
select coalesce(max(run_id), 0) + 1, $night, 'running', $scheduled, $started_at, $code_version, $settings_id
from runs
returning run_id
