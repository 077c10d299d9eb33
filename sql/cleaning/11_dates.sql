-- Reads `distinct_cells`. Makes `days`: the day that each spelling of a date means. 1900-01-01
-- stands for no date, and a date decades ahead is a slip. A year of two digits is in the past,
-- where that makes sense.
create or replace temp table days as
with dated as (
    select *, dashed(text) as dashes, to_date(dashes, part_order) as typed
    from distinct_cells
    where reading = 'date'
),
judged as (
    select
        *,
        case
            when not is_key and not regexp_matches(dashes, '\d{4}') and typed > $received_on + if(is_birth, 0, 366)
            then (typed - interval 100 year)::date
            else typed
        end as day,
        case when not means_missing and year(day) between 1901 and year($received_on) + 20 then day end as likely
    from dated
)
select
    position,
    cell,
    likely as day,
    case
        when text = unsaved_formula() then 'unsaved_formula'
        when means_missing then 'missing_word'
        when likely is null then 'not_a_date'
        -- A day's grace is for a centre in another time zone.
        when (is_key or is_birth) and day > $received_on + 1 then 'future_date'
        when part_order <> usual_order and typed is distinct from to_date(dashes, usual_order) then 'other_order'
    end as problem,
    case
        when likely is not null or means_missing then true
        else regexp_full_match(dashes, '\d{4}-\d\d?-\d\d?|\d\d?-\d\d?-\d{2,4}') or is_harmless(text)
    end as is_quotable,
    likely is null and not means_missing as is_stray
from judged;

insert into flawed_spellings
select position, cell, problem, day, is_quotable, is_stray from days where problem is not null or is_stray;
