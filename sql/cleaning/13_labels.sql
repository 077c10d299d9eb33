-- Reads `distinct_cells` and the outcomes' `rules`. Makes `labels`: whether each spelling of a
-- result is positive or negative. A cell such as <4 stands for a range, and is a result only if all
-- of that lies within one rule. Returns each outcome's distinct numbers, for the guards.
{% from "cleaning/macros/clauses.sql" import converted, is_unexpected %}
create or replace temp table labels as
with respelled as (
    select * replace (coalesce(respellings[folded_level(text)], regexp_replace(text, '([a-zA-Z性]) ?[*!]+$', '\1')) as text)
    from distinct_cells where reading = 'outcome'
),
split as materialized (
    select *, parts.* from (select *, number_parts(text) as parts from respelled)
),
as_typed as materialized (
    select *, to_number(digits, decimal_marks) as typed, trim(remark, '[]() ') as typed_unit from split
),
numbered as materialized (
    select
        * replace (means_missing or coalesce(list_contains(missing_codes, typed), false) as means_missing),
        {{ converted(file.outcomes) }} as in_unit,
        case
            when coalesce(in_unit, typed) between range_start and range_end and not is_long_id(typed, max_digits)
            then coalesce(in_unit, typed)
        end as number,
        -- A measurement in another unit cannot be held against the cut.
        coalesce(in_unit is null and is_unit(remark) and lower(typed_unit) <> lower(unit), false)
            and not is_accepted as has_other_unit
    from as_typed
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
judged as materialized (
    select
        ranged.position, cell, text, name, number, in_unit, flag, remark, typed_unit, has_other_unit,
        means_missing, levels, times, is_guarded,
        max(rules.label) as label,
        coalesce(bool_or(lower(tidy(rules.word)) = lower(text)), false) as is_named
    from ranged
    left join rules
        on rules.position = ranged.position
        and (
            lower(tidy(rules.word)) = lower(text)
            or (
                ranged.lowest >= rules.lowest and ranged.highest <= rules.highest
                and (remark = '' or rules.lowest < rules.highest)
                and not means_missing and not has_other_unit
            )
        )
    group by all
),
described as (
    select
        *,
        is_named or means_missing or list_contains(levels, text) or number is not null and remark = ''
            or trim(lower(text), '?!*.()') in (select lower(word) from rules) or is_harmless(text) as is_quotable,
        list_contains($undecided, lower(text)) as is_undecided
    from judged
)
select
    position,
    cell,
    name as outcome,
    -- Only a test's answer replaces an earlier one. Words such as "in progress" are blanks.
    case
        when is_named or not means_missing and not has_other_unit and (number is not null or is_undecided)
        then if(is_quotable, text, number::varchar)
    end as value,
    number,
    label,
    case
        when text = unsaved_formula() then 'unsaved_formula'
        when has_other_unit then 'other_unit'
        when label is null then 'no_result'
        when in_unit is not null then 'converted'
        when not is_named and flag || remark <> '' then 'remark'
    end as problem,
    is_quotable,
    if(is_quotable, typed_unit, '(private)') as typed_unit,
    times,
    is_guarded,
    -- Neither a result, nor any known way of saying that there is none.
    label is null and not (
        means_missing or is_undecided or has_other_unit or list_contains(levels, text)
        or regexp_matches(lower(text), $no_answer)
        or number is not null and position in (select position from rules where lowest < highest)
    ) as is_stray
from described;

insert into unexpected_columns
select position, 'unreadable'
from labels
where is_guarded and (is_stray or label is not null)
group by position
having {{ is_unexpected("sum(times) filter (is_stray)", "sum(times)", "count(distinct label) < 2") }};

insert into flawed_spellings
select position, cell, problem, label, is_quotable, is_stray from labels where problem is not null or is_stray;

select position, list(distinct number) from labels where label is not null and number is not null group by position
