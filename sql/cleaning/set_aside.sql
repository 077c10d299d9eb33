-- Rows that are not loaded. Each becomes an issue, and its text stays with its file.
{% set may_be_strangers = file.has_revisits and file.numbers and file.key in ("id", "visit") and "other_values" not in accepted %}
{% if may_be_strangers %}
{% include "cleaning/strangers.sql" %}

{% endif %}
create or replace temp table set_aside as
with firsts as (
    select
        record_id,
        arg_min(person_id, file_row) as person_id,
        arg_min(checkup_date, file_row) as checkup_date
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
{% if file.has_odd_cells %}
-- A row of units under the header has words wherever a number should be.
units as (
    select file_row
    from odd_cells
    join number_readings using (position, cell)
    semi join (
        from staged
        where {{ "true" if file.key == "cells" else "regexp_matches(record_id, '\\d') is not true" }}
        {% for column in file.numbers %} and v{{ column.position }} is null {% endfor %}
        and file_row = (select min(file_row) from staged)
    ) using (file_row)
    group by file_row
    having bool_and(problem = 'not_a_number') and count(*) >= {{ 1 if file.key == "cells" else 2 }}
),
{% endif %}
judged as (
    select
        file_row,
        file_rows,
        record_id,
        case
            when flaw in ('forgotten', 'broken_row') then flaw
            when flaw in ('note_row', 'not_a_record') then 'not_a_record'
            {% if file.has_odd_cells %}
            when file_row in (from units) then 'not_a_record'
            {% endif %}
            {% if not file.has_results_by_person %}
            when record_id is null then 'no_key'
            {% else %}
            when staged.person_id is null {{ "or staged.checkup_date is null" if file.key == "visit" }} then 'no_key'
            {% endif %}
            {% if file.has_revisits and file.key == "id" %}
            when record_id in (
                select record_id from repeated
                qualify is_placeholder_like(record_id)
                    and times > 2 * coalesce(max(times) filter (not is_placeholder_like(record_id)) over (), 1)
            ) then 'no_key'
            {% endif %}
            -- It may be next year's visit, so it is never merged.
            when staged.person_id <> established.person_id then {{ "null" if "other_person" in accepted else "'other_person'" }}
            when staged.checkup_date <> established.checkup_date then {{ "null" if "other_date" in accepted else "'other_date'" }}
            {% if may_be_strangers %}
            when file_row in (from strangers) then 'other_values'
            {% endif %}
            {% if not file.has_checkups and file.key != "person" %}
            when known.version_id is null and coalesce({{ file.outcomes | map(attribute="cell") | join(", ") }}, '') = ''
                then 'no_checkup'
            {% endif %}
        end as problem,
        staged.person_id,
        staged.checkup_date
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
