-- Returns the latest load whose person ids are other rows' ids without their leading zeros, if several
-- people have both. A spreadsheet turns 007 into 7, which parts a person from all that is known of them.
with named as not materialized (
    select person_id, load_id, is_current from store.versions
    union all
    select person_id, load_id, is_current from store.people
),
parted as (
    select person_id, min(load_id) as load_id
    from named
    where person_id in (
        select ltrim(person_id, '0') from named where is_current and starts_with(person_id, '0')
    )
    group by person_id
    having bool_or(is_current)
)
select 'lost_zeros' as cause, max(load_id) as load_id, count(*) as records
from parted
having count(*) >= 5
