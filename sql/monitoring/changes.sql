-- The months whose summaries are out of date: a result, a record, a score or a setting changed.
create or replace temp table stated as
select
    record_id, version_id, label, state, complete, result_date, run_id,
    date_trunc('month', results.day)::date as period,
    {{ "checkup_date" if has_dates else "load_days.day" }} as day
from results
{% if not has_dates %}
join (select version_id, first_load_id as load_id from store.versions) using (version_id)
join store.load_days using (load_id)
{% endif %}
where outcome = $outcome;

create or replace temp table fresh_scores as
select * from scores
where outcome = $outcome
    and score_id > (select coalesce(max(score_id), 0) from store.monitored where outcome = $outcome);

create or replace temp table fingerprints as
select period, bit_xor(hash(record_id, version_id, state, complete, day, $salt)) as fingerprint
from stated
group by period;

create or replace temp table changed as
with stored as (select period, fingerprint from store.balances where outcome = $outcome)
select period from fingerprints full join stored using (period)
where fingerprints.fingerprint is distinct from stored.fingerprint
union
select period from stated semi join fresh_scores using (record_id);

select
    (select list(period) from changed),
    not exists (from store.monitored where outcome = $outcome and model_id is not distinct from $model_id)
