-- What has come in since the first model. Results older than 45 days vouch for nothing new.
with first_run as (select min(run_id) as run_id from models where outcome = $outcome),
arrived as (select result_date from stated where run_id > (from first_run)),
newcomers as (
    select max(night) as night
    from store.load_nights
    where run_id > (from first_run) and load_id in (select distinct first_load_id from store.versions)
),
latest as (
    select max(result_date) as day from arrived
    where result_date <= (select greatest(today, current_date) + 1 from store.site)
)
select
    (from newcomers) is not null or exists (from arrived),
    (
        select count(*) from arrived
        where result_date > coalesce((from latest), result_date) - 28
            and coalesce((select max(day) from stated semi join store.real_periods using (period)) - (from latest), 0) <= 45
    ),
    (
        select case when bool_or(partial) then sum(audit_results) end
        from store.recent_tallies
        where outcome = $outcome and subgroup is null
    )
