-- The months whose summaries are out of date: a result, a record, a score or a setting changed.
{% from "monitoring/basis.sql" import digest, unless_older with context %}
create or replace temp table stated as
select
    record_id, version_id, label, state, complete,
    date_trunc('month', results.day)::date as period,
    {{ "checkup_date" if has_dates else "load_days.day" }} as day
from results
{% if not has_dates %}
join (select version_id, first_load_id as load_id from store.versions) using (version_id)
join store.load_days using (load_id)
{% endif %}
where outcome = $outcome and results.day >= $since and {{ unless_older() }};

create or replace temp table fingerprints as
select period, {{ digest("record_id, version_id, state, complete, day, $salt") }} as fingerprint
from stated
group by period;

create or replace temp table changed as
with stored as (select period, fingerprint from store.balances where outcome = $outcome and period >= $since)
select period from fingerprints full join stored using (period)
where fingerprints.fingerprint is distinct from stored.fingerprint
union
select period from stated semi join fresh_scores using (record_id);

select
    (select list(period order by period) from changed),
    not exists (from store.monitored where outcome = $outcome and model_id is not distinct from $model_id)
