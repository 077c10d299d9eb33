-- From the spells on the worklist and the nurses' marks: what became of each person who was listed,
-- and the list of any past night.
{% from "worklist/macros.sql" import latest %}
create or replace view store.statuses as
select outcome, record_id, {{ latest("marks.status") }} as status, {{ latest("loaded_on") }} as status_on
from store.marks
join store.loads using (load_id)
where marks.status is not null
group by outcome, record_id;

create or replace view follow_up as
with stays as (
    select
        spells.outcome as outcome, spells.record_id as record_id, person_id, checkup_date,
        coalesce(listed.tier, spells.tier) as tier,
        coalesce(listed.audit, spells.audit) as audit,
        first_run_id, last_load_id,
        first.night as listed_on,
        case
            when left_run_id is not null then gone.night
            when listed.record_id is null then (select today from store.site)
        end as left_on
    from store.spells
    join store.records using (record_id)
    join runs as first on first.run_id = first_run_id
    join store.listed_runs on listed_runs.run_id = first_run_id
    left join runs as gone on gone.run_id = left_run_id
    left join (select outcome, record_id, tier, audit from store.worklist) as listed
        on listed.outcome = spells.outcome and listed.record_id = spells.record_id and left_run_id is null
),
-- A person may be tested at another visit than the one that put them on the list.
visits as materialized (
    select record_id, person_id, checkup_date from store.versions semi join stays using (person_id) where is_current
    union
    select record_id, person_id, checkup_date from stays
),
tests as (
    select outcome, person_id, checkup_date, label, results.load_id as load_id, coalesce(result_date, loaded_on) as result_date
    from store.results
    join visits using (record_id)
    join store.loads on loads.load_id = results.load_id
    where label is not null
    {% if layout.windows %}
    union all
    select outcome, visits.person_id, visits.checkup_date, label, null, result_date
    from store.windows
    join visits using (record_id)
    where label is not null
    {% endif %}
),
answered as (
    select
        stays.outcome as outcome, record_id, first_run_id,
        arg_min(label, result_date) as label, min(result_date) as result_date
    from stays
    join tests on tests.outcome = stays.outcome and tests.person_id = stays.person_id
    where coalesce(load_id > last_load_id, tests.checkup_date = stays.checkup_date)
        and (label = 1 or coalesce(tests.checkup_date >= stays.checkup_date, true))
    group by all
),
last_stays as (select outcome, person_id, max(first_run_id) as last_run_id from stays group by all)
select
    outcome, record_id, person_id, checkup_date, tier, audit, listed_on, left_on,
    coalesce(left_on, (select today from store.site)) - listed_on as days_listed,
    status, status_on, label, result_date,
    case
        when left_on is null then 'waiting'
        when first_run_id < last_run_id and coalesce(result_date > left_on, true) then 'listed again'
        when label is not null then 'tested'
        when status = 'declined' then 'declined'
        else 'left untested'
    end as state
from stays
join last_stays using (outcome, person_id)
left join store.statuses using (outcome, record_id)
left join answered using (outcome, record_id, first_run_id);
comment on view follow_up is 'One row per outcome and stay of a person on the worklist: what was done, and how it ended.';
comment on column follow_up.tier is 'The tier that they have on the list, or had when they left it.';
comment on column follow_up.listed_on is 'The first night that listed them.';
comment on column follow_up.left_on is 'The night that they left the list, or NULL while they are on it.';
comment on column follow_up.days_listed is 'How many days they were, or have been, on the list.';
comment on column follow_up.status is 'contacted, booked, declined or unreachable, or NULL if nobody has said.';
comment on column follow_up.status_on is 'The day that the status was loaded.';
comment on column follow_up.label is 'The first result that came for them once they were listed: 1 is positive, 0 negative.';
comment on column follow_up.state is 'waiting, tested, declined, listed again (as for a later checkup) or left untested.';

create or replace view past_worklists as
with nights as (
    select night, max(run_id) as run_id, max(last_score_id) as last_score_id, max(last_load_id) as last_load_id
    from store.listed_runs
    join runs using (run_id)
    group by night
),
listed as (
    select night, outcome, record_id, last_load_id, max(score_id) as score_id
    from nights
    join store.spells on first_run_id <= run_id and run_id < coalesce(left_run_id, 2147483647)
    join (select outcome, record_id, score_id from scores) as scored using (outcome, record_id)
    where score_id <= last_score_id
    group by all
),
marked as (
    select listed.night as night, outcome, record_id, {{ latest("status") }} as status
    from listed
    join store.marks using (outcome, record_id)
    where load_id <= last_load_id and status is not null
    group by all
)
select
    night, outcome,
    row_number() over (partition by night, outcome order by logit desc, record_id) as rank,
    record_id, person_id, checkup_date, risk, tier, audit, status, score_id
from listed
join (select score_id, risk, logit, tier, audit from scores) as scored using (score_id)
join store.records using (record_id)
left join marked using (night, outcome, record_id);
comment on view past_worklists is 'One row per night, outcome and person on the list that the night published. Choose a night, or it gives them all.';
comment on column past_worklists.status is 'The status that they had that night.';
