-- Reads the loads since the first model. Returns how many results have come, to tell whether they are enough
-- to judge by. Once records have gone on coming for 45 days after the last result, the results vouch for
-- nothing.
with later as (
    select load_id, night from store.load_nights
    where run_id > (select min(run_id) from models where outcome = $outcome)
),
arrived as (
    select least(result_date, night) as day, night, count(*) as results
    from store.results
    join later using (load_id)
    where outcome = $outcome and label is not null
    group by all
    union all
    select night, night, count(*)
    from store.windows
    join runs using (run_id)
    where outcome = $outcome and label is not null and run_id > (select min(run_id) from models where outcome = $outcome)
    group by all
),
newcomers as (
    select max(night) as night from later where load_id in (select distinct first_load_id from store.versions)
)
select
    (from newcomers) is not null or exists (from arrived),
    (
        select coalesce(sum(results), 0) from arrived
        where day > (select max(day) from arrived) - 28
            and coalesce((from newcomers) - (select max(night) from arrived), 0) <= 45
    ),
    (
        select case when bool_or(partial) then sum(audit_results) end
        from store.recent_tallies
        where outcome = $outcome and subgroup is null
    ),
    (
        select night from runs
        where run_id = (select min(run_id) from models where outcome = $outcome)
            and night > (select today from store.site) - 28
    )
