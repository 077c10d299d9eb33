-- What each spelling of a date means. 1900-01-01 stands for no date, and one decades ahead is a slip.
create or replace temp table days as
with dated as (
    select
        *,
        dashed(text) as dashes,
        to_date(dashes, part_order) as day
    from spelled
    where reading = 'date'
),
judged as (
    select
        *,
        case when not means_missing and year(day) between 1901 and year($loaded_on) + 20 then day end as likely
    from dated
)
select
    position,
    cell,
    likely as day,
    case
        when means_missing then 'missing_word'
        when likely is null then 'not_a_date'
        when part_order <> usual_order and day is distinct from to_date(dashes, usual_order) then 'other_order'
    end as problem
from judged;
