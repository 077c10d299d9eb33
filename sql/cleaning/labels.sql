-- A cell such as <4 stands for a range. It is a result only if all of it lies within one rule.
create or replace temp table labels as
with split as (
    select *, parts.* from (select *, number_parts(text) as parts from spelled where reading = 'outcome')
),
numbered as (
    select *, to_number(digits, decimal_marks) as number from split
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
