-- Reads the cells that `staged` could not cast as plain numbers. Fills `unparsed_cells` with what
-- each is taken as, and why. Returns, per column, whether any gave a number, and a cell whose comma
-- is ambiguous.
{% from "cleaning/macros/clauses.sql" import converted %}
{% from "windows/limits.sql" import on_its_side %}
{# A cell is read once for all its rows, or once in each branch and on each day if a `convert` names one. #}
{% set conversions = file.numbers | map(attribute="conversions") | sum(start=[]) %}
{% set by_branch = file.layout.branch and conversions | selectattr("branch") | list %}
{% set by_day = conversions | selectattr("from_date") | list %}
insert into unparsed_cells by name
with found as materialized (
    select *
    from (
        select
            file_row, record_id, unnest({{ file.numbers | map(attribute="position") | list }}::integer[]) as position, unnest(unparsed) as cell,
            coalesce({{ "checkup_date, stored_date," if by_day }} date '0001-01-01') as day,
            {% if by_branch %}
            coalesce({{ "v%d," % file.branch.position if file.branch }} stored_branch, '') as branch
        from staged
        left join (select record_id, {{ file.layout.branch.quoted }} as stored_branch from {{ versions }} where is_current) using (record_id)
            {% else %}
            '' as branch
        from staged
            {% endif %}
        {% if by_day %}
        left join (select record_id, checkup_date as stored_date from {{ versions }} where is_current) using (record_id)
        {% endif %}
        where unparsed is not null
    )
    where cell not in ('', 'NA')
),
spellings as materialized (select distinct position, cell, branch, day from found),
tidied as materialized (select cell, tidy(cell) as text from (select distinct cell from spellings)),
split as materialized (select *, number_parts(text) as parts from tidied where not is_blank(text)),
valued as materialized (
    select
        file_columns.*, cell, branch, day, text, parts.*,
        case when reading = 'grade' then to_grade(text) end as grade,
        try_cast(respellings[lower(text)] as double) as respelled,
        to_number(parts.digits, decimal_marks) as from_digits
    from spellings
    join split using (cell)
    join file_columns using (position)
),
as_typed as (
    select
        *,
        coalesce(respelled, grade, from_digits) as typed,
        trim(remark, '[]() ') as typed_unit,
        list_contains(missing, lower(text)) or list_contains(missing_codes, typed) as is_code
    from valued
),
converted as (
    select *, {{ converted(file.numbers, "branch", "day") }} as in_unit, coalesce(in_unit, typed) as number from as_typed
),
judged as (
    select
        *,
        case
            when is_code then 'missing_code'
            when text = unsaved_formula() then 'unsaved_formula'
            when number is null and (is_missing_word(text) or text = '-') then 'missing_word'
            when number is null or not isfinite(number) or is_long_id(typed, max_digits) then 'not_a_number'
            when in_unit is null and lower(typed_unit) <> lower(unit) and is_unit(remark) then 'other_unit'
            when number not between range_start and range_end then 'out_of_range'
            when in_unit is not null then 'converted'
            when grade is not null then null
            when respelled is distinct from from_digits and respelled is not null then 'respelled'
            when regexp_matches(flag, '[<>≤≥小大]') then 'detection_limit'
            when flag || remark <> '' then 'remark'
            when regexp_matches(digits, '[ '']|[.,].*[.,]')
                or is_ambiguous(digits) and typed = round(typed) and abs(typed) >= 1000 then 'thousands'
            when text <> trim(cell, ' ' || chr(9)) then 'respelled'
        end as problem
    from converted
),
readings as materialized (
    select
        position,
        cell,
        branch,
        day,
        problem,
        if(is_harmless(typed_unit) or not regexp_matches(typed_unit, '\d{4}|\S \S|@'), typed_unit, '(private)') as typed_unit,
        is_harmless(text) or list_contains(missing, lower(text)) as is_quotable,
        -- Text that belongs in some other column, as in a row that is shifted.
        problem = 'not_a_number' and (not is_quotable or lower(text) in (select folded from store.spellings)) as is_stray,
        case when problem is null or problem not in ('missing_code', 'not_a_number', 'out_of_range') then {{ on_its_side(file) }} end as number,
        contains(digits, ',') and is_ambiguous(digits) as is_ambiguous_comma
    from judged
)
select * exclude (branch, day) from found join readings using (position, cell, branch, day);

select position, bool_or(number is not null), min(cell) filter (is_ambiguous_comma)
from unparsed_cells
group by position
