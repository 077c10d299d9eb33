-- Brings store.windows up to date for one outcome. Only the people with a new, changed or lost record, or with
-- a window that has closed, are worked out again.
--
-- A checkup is positive if a value in the window after it is. It is negative if the window has closed, held a
-- value, held no positive one, and the person was followed for long enough. Otherwise it has no result.
{% from "windows/macros.sql" import meets, is_case %}
create or replace temp view visits as
with readings as (
    select
        record_id, coalesce(person_id, record_id) as person_id, checkup_date, version_id,
        case when record_id not in (
            select record_id from store.holds where {{ field.name | literal }} in (column_name, other) and record_id is not null
        ) then {{ field.quoted }} end as value
    from store.versions
    where is_current
)
select
    *,
    case when {{ meets("value", window.positive) }} then 1 when {{ meets("value", window.negative) }} then 0 end as own_label
from readings;

-- A window closes once its last day's values have had time to come, and the records reach that far: an export
-- that ended years ago says nothing of the years since. The quantile passes over a few mistyped years.
create or replace temp table horizon as
select
    least(any_value(today) - $result_days::integer - 1, coalesce(quantile_disc(checkup_date, 0.999), date '1000-01-01'))
        - $days::integer as closed_through,
    $days::integer as within_days
from visits, store.site
where own_label is not null and checkup_date <= today;

create or replace temp view standing as
select *, coalesce(checkup_date <= closed_through, true) as is_closed from visits, horizon;

create or replace temp table touched as
select distinct unnest([new.person_id, old.person_id]) as person_id
from standing as new
full join (from store.windows where outcome = $outcome) as old using (version_id)
where new.own_label is distinct from old.own_label
    or new.is_closed is distinct from old.is_closed
    or new.within_days is distinct from old.within_days;

create or replace temp table worked_out as
with theirs as materialized (
    select *, {{ is_case("value", window) }} as is_case, coalesce(checkup_date, date '9000-01-01') as day
    from standing
    semi join touched using (person_id)
),
measured as (select person_id, day, own_label from theirs where own_label is not null and checkup_date is not null),
followed as (
    select
        theirs.*,
        theirs.day + within_days as last_day,
        next_value.day as measured_on,
        next_positive.day as positive_on,
        still_seen.day as followed_on
    from theirs
    asof left join measured as next_value
        on next_value.person_id = theirs.person_id and next_value.day > theirs.day
    asof left join (from measured where own_label = 1) as next_positive
        on next_positive.person_id = theirs.person_id and next_positive.day > theirs.day
    asof left join measured as still_seen
        on still_seen.person_id = theirs.person_id and still_seen.day >= theirs.day + $followed_days::integer
),
labelled as (
    select
        *,
        case
            when is_case then null
            when positive_on <= last_day then 1
            when is_closed and measured_on <= last_day and followed_on is not null then 0
        end as label
    from followed
)
select
    $outcome as outcome,
    record_id, new.person_id, new.checkup_date, new.version_id, new.own_label, new.is_case, new.is_closed,
    new.label, new.within_days,
    case new.label when 1 then positive_on when 0 then greatest(last_day, followed_on) end as result_date,
    case when new.is_closed then old.run_id end as run_id,
    coalesce(
        old.is_monitored and old.label is not distinct from new.label
            and old.is_case = new.is_case and old.is_closed = new.is_closed,
        false
    ) as is_monitored
from labelled as new
left join (from store.windows semi join touched using (person_id) where outcome = $outcome) as old using (record_id);

delete from store.windows where outcome = $outcome and person_id in (from touched);
insert into store.windows by name from worked_out;
drop view standing;
drop view visits;
