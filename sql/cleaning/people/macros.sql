{# Pieces of SQL that the stages for people share. #}

{# The birth date that each row's `cell` means. A year or a month counts from its first day. A year
   of two digits is in the past, and a date that is still not, or that stands for none, is null. #}
{% macro with_birth(rows, part_order, received_on) %}
select rows.* exclude (cell), birth, problem
from ({{ rows }}) as rows
left join (
    with spellings as materialized (select cell, tidy(cell) as text from (select distinct cell from ({{ rows }}))),
    dashed as materialized (select *, dashed(text) as dashes from spellings where not is_blank(text)),
    dated as materialized (
        select *, case
            when regexp_full_match(dashes, '(19|20)\d\d') then (dashes || '-1-1')::date
            when regexp_full_match(dashes, '(19|20)\d\d(-\d|-?\d\d)|\d\d?-(19|20)\d\d')
                then try_strptime(dashes, ['%Y-%m', '%m-%Y', '%Y%m'])::date
            -- A spreadsheet's count of days, which for a birth may go back to 1908.
            when regexp_full_match(dashes, '[3-8]\d{3}|9[0-8]\d\d|1\d{4}') then date '1899-12-30' + dashes::integer
            else to_date(dashes, {{ part_order | literal }})
        end as typed
        from dashed
    ),
    in_the_past as (
        select *, if(typed > {{ received_on }} and not regexp_matches(dashes, '\d{4}'), (typed - interval 100 year)::date, typed) as day
        from dated
    )
    select
        cell,
        case
            when is_missing_word(text) then 'missing_word'
            when day is null or year(day) <= 1900 then 'not_a_date'
            when day > {{ received_on }} + 1 then 'future_date'
        end as problem,
        case when problem is null then day end as birth
    from in_the_past
) using (cell)
{% endmacro %}

{# One row per person, with these columns' current values as v0, v1... #}
{% macro values_of(fields, persons) %}
{% set types = {"number": "double", "date": "date", "category": "varchar"} %}
select
    person_id,
    {% for field in fields %}
    try_cast(any_value(value) filter (column_name = {{ field.name | literal }}) as {{ types[field.type] }}) as v{{ loop.index0 }},
    {% endfor %}
from store.people
semi join {{ persons }} using (person_id)
where is_current
group by person_id
{% endmacro %}
