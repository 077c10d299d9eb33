-- Reads the results from that month on. Makes `candidates` (their records), `known_cases`, `fingerprints` and
-- `changed`: the months in which a result, a record, a score or a setting changed. Returns those, and whether the model is
-- new. If neither is so, no later stage runs.
{% from "models/macros.sql" import narrow_state %}
{% from "monitoring/stage_macros.sql" import digest %}
{% from "scoring/known_cases.sql" import known_cases %}
create or replace temp table candidates as
select
    record_id, version_id, label, complete, first_run_id,
    {{ narrow_state() }},
    date_trunc('month', results.day)::date as period,
    {{ "checkup_date" if has_dates else "load_days.day" }} as day
from results
{% if not has_dates %}
join (select version_id, first_load_id as load_id from store.versions) using (version_id)
join store.load_days using (load_id)
{% endif %}
where outcome = $outcome and results.day >= $since
    -- The same again, in terms that let the scan skip the older rows.
    and {{ "(checkup_date >= $since or checkup_date is null)" if has_dates else "version_id >= $first_version" }};

create or replace temp table known_cases as
select version_id, true as is_known_case from ({{ known_cases("(select $outcome::varchar as outcome, version_id from candidates)") }});

create or replace temp table fingerprints as
select period, {{ digest("record_id, version_id, state, complete, day, is_known_case, $settings_digest") }} as fingerprint
from candidates
left join known_cases using (version_id)
group by period;

create or replace temp table changed as
select period
from fingerprints
full join (from store.balances where outcome = $outcome and period >= $since) as stored using (period)
where fingerprints.fingerprint is distinct from stored.fingerprint;

-- A fresh score of an earlier version means a changed record, and so another fingerprint.
insert into changed
select distinct period
from fresh_scores
join (from candidates anti join changed using (period)) using (version_id);

select
    (select list(period order by period) from changed),
    not exists (from store.monitored where outcome = $outcome and model_id is not distinct from $model_id)
