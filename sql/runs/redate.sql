-- Dates after $today were written under a clock that was ahead. They become $night.
update runs set
    night = $night,
    started_at = least(started_at, $started_at),
    finished_at = least(finished_at, $started_at)
where night > $today;

update store.loads set loaded_on = $night where loaded_on > $today;
update scores set scored_on = $night where scored_on > $today;
update store.tier_changes set night = $night where night > $today;
{% for day in ["raised_on", "first_seen_on", "cleared_on", "acknowledged_on"] %}
update alerts set {{ day }} = $night where {{ day }} > $today;
{% endfor %}

-- These models took results that were still to come for untested. Retraining goes back to the
-- model before.
update store.lineage set is_misdated = true
where model_id in (select model_id from models where trained_on > $today);
update models set trained_on = $night where trained_on > $today;

-- A record without a date counts under the night of its load, so monitoring must look again.
update store.monitored set basis = 0;
