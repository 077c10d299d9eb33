-- What each spelling of a date, a category or a result means.

create or replace temp table dialects as from settled;

-- 1900-01-01 stands for no date, and one decades ahead is a slip.
create or replace temp table days as
with dated as (
    select
        *,
        case when not means_missing and year(day) between 1901 and year($loaded_on) + 20 then day end as likely
    from spelled
    join dialects using (position)
    join date_readings using (position, cell, part_order)
)
select
    position,
    cell,
    likely as day,
    case
        when means_missing then 'missing_word'
        when likely is null then 'not_a_date'
        when part_order <> usual_order and day is distinct from to_date(dashed(text), usual_order) then 'other_order'
    end as problem
from dated;

-- Categories that differ only in case, width or spaces are one, spelled as they first were most.
create or replace temp view folded_levels as
select
    *,
    regexp_replace(lower(text), '^(-?\d+)\.0+$', '\1') as folded,
    trim(regexp_replace(cell, '[\s\p{Z}]+', ' ', 'g')) as typed
from spelled
where reading = 'category';

insert into store.spellings
select name, folded, first(typed order by times desc, typed)
from folded_levels
anti join store.spellings on column_name = name and spellings.folded = folded_levels.folded
where not means_missing
group by name, folded;

create or replace temp table levels as
select
    position,
    cell,
    case when not means_missing then spelling end as level,
    case when means_missing then 'missing_word' when spelling <> typed then 'respelled' end as problem
from folded_levels
left join store.spellings on column_name = name and spellings.folded = folded_levels.folded;

-- A cell such as <4 stands for a range. It is a result only if all of it lies within one rule.
create or replace temp table labels as
with split as (
    select *, parts.* from (select *, number_parts(text) as parts from spelled where reading = 'outcome')
),
numbered as (
    select *, to_number(digits, decimal_marks) as number from split join dialects using (position)
),
ranged as (
    select
        *,
        case
            when regexp_matches(flag, '[<≤]|小于') then '-inf'::double
            when regexp_matches(flag, '>[^=]*$|大于') then nextafter(number, 'inf'::double)
            else number
        end as lowest,
        case
            when regexp_matches(flag, '[>≥]|大于') then 'inf'::double
            when regexp_matches(flag, '<[^=]*$|小于') then nextafter(number, '-inf'::double)
            else number
        end as highest
    from numbered
),
judged as (
    select
        ranged.position, cell, text, name, number, flag, remark, unit, means_missing,
        max(rules.label) as label,
        bool_or(lower(tidy(rules.word)) = lower(text)) as is_named
    from ranged
    left join rules
        on rules.position = ranged.position
        and (
            lower(tidy(rules.word)) = lower(text)
            or (
                ranged.lowest >= rules.lowest and ranged.highest <= rules.highest
                and (remark = '' or rules.lowest < rules.highest)
                and not means_missing
                -- A measurement in another unit cannot be held against the cut.
                and not (unit is not null and remark like '[%]')
            )
        )
    group by all
)
select
    position,
    cell,
    name as outcome,
    -- Only a test's answer replaces an earlier one. Words such as "in progress" are blanks.
    case
        when is_named or not means_missing and (number is not null or list_contains($undecided, lower(text)))
        then text
    end as value,
    number,
    label,
    case
        when label is null then 'no_result'
        when not is_named and flag || remark <> '' then 'remark'
    end as problem
from judged;
