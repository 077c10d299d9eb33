-- Reads `staged`. Moves the rows that cannot be loaded to `set_aside`, each with its reason: it is
-- no record, it has no id, or its id is another checkup's. Their text stays with their file.
{% set may_conflict = has_duplicate_ids and file.numbers and file.key in ("id", "visit") and "other_values" not in accepted %}
{% set may_clash = has_duplicate_ids and file.branch and file.key == "id" %}
{% macro differ(columns) %}
    [
        {% for column in columns %}
        {% set new, old = "v%d" % column.position, "old." ~ column.field.quoted %}
        {% if column.trait %} ({{ new }} <> {{ old }})::integer,
        {% else %} (abs({{ new }} - {{ old }}) > 0.01 * abs({{ old }}))::integer,
        {% endif %}
        {% endfor %}
    ]::integer[]
{% endmacro %}
{% set numbers = file.numbers | selectattr("field.role", "eq", "feature") | list %}
create or replace temp table set_aside as
with firsts as (
    select record_id, arg_min(person_id, file_row) as person_id, arg_min(checkup_date, file_row) as checkup_date
    from staged
    semi join repeated using (record_id)
    group by record_id
),
established as (
    select
        record_id,
        coalesce(known.person_id, firsts.person_id) as person_id,
        -- A date that was in the future is wrong, so another corrects it.
        coalesce(case when known.checkup_date <= received_on + 1 then known.checkup_date end, firsts.checkup_date) as checkup_date
    from known
    full join firsts using (record_id)
    left join store.loads using (load_id)
),
{% if may_clash %}
branches as (
    select record_id, coalesce(stored, first) as branch
    from (select record_id, {{ file.branch.field.quoted }} as stored from {{ versions }} semi join known using (version_id))
    full join (
        select record_id, arg_min(v{{ file.branch.position }}, file_row) as first
        from staged semi join repeated using (record_id)
        group by record_id
    ) using (record_id)
),
-- Each branch may number its checkups from 1. The same person on the same day is one checkup.
in_another_branch as (
    select file_row
    from staged
    join branches using (record_id)
    join established using (record_id)
    where v{{ file.branch.position }} <> branch and '(other)' not in (v{{ file.branch.position }}, branch)
        and (staged.person_id = established.person_id and staged.checkup_date = established.checkup_date) is not true
),
{% endif %}
{% if may_conflict %}
compared as (
    select
        staged.file_row,
        {{ differ(file.traits) }} as traits,
        {{ differ(numbers | rejectattr("trait")) }} as measures,
        measures || {{ differ(numbers | selectattr("trait")) }} as numbers,
        -- One person on one day can only have had the sample run again.
        staged.checkup_date = old.checkup_date
            and (staged.person_id = old.person_id or list_sum(traits) = 0) as is_same_visit
    from staged
    join comparable as old using (record_id)
),
-- Rows with a known id that are too unlike its record to be corrections of it.
id_conflicts as (
    select file_row
    from compared
    where list_sum(traits) > 0 and (list_sum(measures) >= 2 or list_avg(measures) >= 0.5)
        or list_sum(numbers) >= 4 and list_avg(numbers) >= 0.5 and is_same_visit is not true
),
{% endif %}
-- A row of units under the header has words wherever a number should be.
units as (
    select file_row
    from unparsed_cells
    semi join (
        from staged
        where {{ "true" if file.key == "cells" else "regexp_matches(record_id, '\\d') is not true" }}
        {% for column in file.numbers %} and v{{ column.position }} is null {% endfor %}
        and file_row = (select min(file_row) from staged)
    ) using (file_row)
    group by file_row
    having bool_and(problem = 'not_a_number') and count(*) >= {{ 1 if file.key == "cells" else 2 }}
),
judged as (
    select
        file_row, file_rows, record_id, staged.person_id, staged.checkup_date,
        case
            when flaw in ('forgotten', 'broken_row') then flaw
            when flaw in ('note_row', 'not_a_record') or file_row in (from units) then 'not_a_record'
            {% if not file.has_results_by_person %}
            when record_id is null then 'no_key'
            {% else %}
            when staged.person_id is null {{ "or staged.checkup_date is null" if file.key == "visit" }} then 'no_key'
            {% endif %}
            {% if has_duplicate_ids and file.key == "id" %}
            when record_id in (
                select record_id from repeated
                qualify is_placeholder_like(record_id)
                    and times > 2 * coalesce(max(times) filter (not is_placeholder_like(record_id)) over (), 1)
            ) then 'no_key'
            {% endif %}
            {% if may_clash %}
            when file_row in (from in_another_branch) then {{ "null" if "other_branch" in accepted else "'other_branch'" }}
            {% endif %}
            -- It may be next year's visit, so it is never merged.
            when staged.person_id <> established.person_id then {{ "null" if "other_person" in accepted else "'other_person'" }}
            when staged.checkup_date <> established.checkup_date then {{ "null" if "other_date" in accepted else "'other_date'" }}
            {% if may_conflict %}
            when file_row in (from id_conflicts) then 'other_values'
            {% endif %}
            {% if not file.has_checkups and file.key != "person" %}
            when known.version_id is null and coalesce({% for each in file.outcomes %}{{ each.cell }}, {% endfor %}'') = ''
                then 'no_checkup'
            {% endif %}
        end as problem
    from staged
    left join established using (record_id)
    {{ "left join known using (record_id)" if not file.has_checkups }}
)
select
    file_row, file_rows, record_id, problem,
    case problem when 'other_person' then person_id when 'other_date' then checkup_date::varchar end as value
from judged
where problem is not null;

delete from staged where file_row in (select file_row from set_aside);
