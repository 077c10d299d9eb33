-- What each spelling of a date, a category or a result means.

create or replace temp table days as
select
    spelled.position,
    spelled.cell,
    case when not means_missing then day end as day,
    case when means_missing then 'missing_word' when day is null then 'not_a_date' end as problem
from spelled
join date_readings using (position, cell)
where part_order = $orders[spelled.position + 1];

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
    select *, to_number(digits, ($decimal_marks)[position + 1]) as number from split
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
    -- A word such as "pending" is a blank: it erases no result.
    case when is_named or not means_missing then text end as value,
    number,
    label,
    case
        when label is null then 'no_result'
        when not is_named and flag || remark <> '' then 'remark'
    end as problem
from judged;
