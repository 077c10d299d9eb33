-- Reads `store.people`, `births` and `born`. Gives the records in `reached` their person's values
-- and their age. A checkup's own value stays. A record that this changes gets a new version, unless
-- this load has already given it one.
{% from "cleaning/people/macros.sql" import values_of %}
{% from "cleaning/macros/derive.sql" import derive %}
{% set derived = file.layout.stored | selectattr("rules.expression") | list %}
{% set columns = (fields + ages | map("first") | list) | map(attribute="quoted") | list %}
{% if columns %}
create or replace temp table joined as
with sources as (
    select {{ "person_id" if file.is_people else "record_id" }}, max(file_row) as file_row from staged group by 1
),
wanted as (
    select
        old.version_id,
        old.record_id,
        sources.file_row,
        {% for field in fields %}
        {% set own, v = "old." ~ field.quoted, "v%d" % loop.index0 %}
        case when {{ own }} is null or {{ own }} = former.{{ v }} then person.{{ v }} else {{ own }} end as {{ field.quoted }},
        {% endfor %}
        {% for field, birth in ages %}
        {% set day = "coalesce(born%d.birth, births%d.birth)" % (loop.index0, loop.index0) %}
        -- In whole years, since a finer age and the checkup's date would give the birth date away.
        case
            {% if not file.is_people and field in file.stored | map(attribute="field") %}
            when old.{{ field.quoted }} is not null then old.{{ field.quoted }}
            {% endif %}
            when {{ day }} <= old.checkup_date then year(old.checkup_date) - year({{ day }})
                - ((month(old.checkup_date), day(old.checkup_date)) < (month({{ day }}), day({{ day }})))::integer
            when {{ day }} is null and births{{ loop.index0 }}.person_id is null
                and {{ "true" if file.is_people else "former_person is null" }} then old.{{ field.quoted }}
        end::double as {{ field.quoted }},
        {% endfor %}
    from reached
    join {{ versions }} as old using (version_id)
    join sources on {{ "sources.person_id = reached.person_id" if file.is_people else "sources.record_id = reached.record_id" }}
    left join ({{ values_of(fields, "persons") }}) as person on person.person_id = reached.person_id
    left join former_values as former on former.person_id = former_person
    {% for field, birth in ages %}
    left join (from births where column_name = {{ birth.name | literal }}) as births{{ loop.index0 }}
        on births{{ loop.index0 }}.person_id = reached.person_id
    left join (
        select record_id, arg_max(birth, file_row) as birth
        from born join staged using (file_row)
        where column_name = {{ birth.name | literal }} and {{ not file.is_people }}
        group by record_id
    ) as born{{ loop.index0 }} on born{{ loop.index0 }}.record_id = reached.record_id
    {% endfor %}
)
select
    new.*,
    case
        when version_id > $last_version then version_id
        else (select max(version_id) from {{ versions }}) + row_number() over (order by version_id)
    end as new_id
from wanted as new
join {{ versions }} as old using (version_id)
where false {% for column in columns %} or new.{{ column }} is distinct from old.{{ column }} {% endfor %};

{% set watched = file.features | rejectattr("trait") | map(attribute="field") | select("in", fields) | list %}
{% if file.is_people and watched %}
-- As in stage 43, what comes after the results may follow from them. A sex or an age cannot.
insert into store.late_values
with tonight as (
    select coalesce(run_id, 2147483647) as run_id from store.loads where load_id = $load_id
),
filled as (
    select outcome, unnest([
        {% for field in watched %}
        case when old.{{ field.quoted }} is null and new.{{ field.quoted }} is not null then {{ field.name | literal }} end,
        {% endfor %}
    ]) as column_name
    from joined as new
    join {{ versions }} as old using (version_id)
    join store.results on results.record_id = new.record_id
    join store.loads on loads.load_id = coalesce(earlier_load_id, results.load_id)
    where label is not null and run_id < (from tonight) and (select min(run_id) from models) < (from tonight)
)
select outcome, column_name, $load_id, count(*) from filled where column_name is not null group by all;
{% endif %}

update {{ versions }} set {% for column in columns %}{{ column }} = joined.{{ column }}{{ ", " if not loop.last }}{% endfor %}

from joined
where {{ versions }}.version_id = new_id;

insert into {{ versions }}
select old.* replace (
    {% for column in columns %}new.{{ column }} as {{ column }}, {% endfor %}
    new_id as version_id, $load_id as load_id, new.file_row as file_row
)
from {{ versions }} as old
join joined as new using (version_id)
where new_id <> version_id
order by new_id;

update {{ versions }} set is_current = false where version_id in (select version_id from joined where new_id <> version_id);

{% if derived %}
{% set inputs %}
(
    select * exclude ({{ derived | map(attribute="quoted") | join(", ") }})
    from {{ versions }}
    where version_id in (select new_id from joined)
)
{% endset %}
update {{ versions }} set {% for field in derived %}{{ field.quoted }} = new.{{ field.quoted }}{{ ", " if not loop.last }}{% endfor %}

from ({{ derive(inputs, file.layout, derived) }}) as new
where {{ versions }}.version_id = new.version_id;
{% endif %}

{% for field, birth in ages %}
-- A birth after the checkup leaves the age missing.
insert into store.issues (load_id, file_row, record_id, column_name, value, problem)
select $load_id, any_value(staged.file_row), reached.record_id, {{ birth.name | literal }} as name, '(private)', 'born_later'
from reached
join {{ versions }} as record using (version_id)
join staged on {{ "staged.person_id = reached.person_id" if file.is_people else "staged.record_id = reached.record_id" }}
left join (from born where column_name = {{ birth.name | literal }}) as born on born.file_row = staged.file_row
left join (from births where column_name = {{ birth.name | literal }}) as births on births.person_id = reached.person_id
anti join (from store.issues where problem = 'born_later') as earlier on earlier.record_id = reached.record_id
where coalesce(born.birth, births.birth) > record.checkup_date
group by reached.record_id;
{% endfor %}
{% endif %}

{% if has_holds %}
-- Of a record's holds, only those that come from its person have a person's id.
delete from store.holds where person_id is not null and record_id in (select record_id from reached);
insert into store.holds by name select record_id, people_holds.* from store.people_holds join reached using (person_id);
{% endif %}

{% if file.layout.on_worklist %}
-- The worklist's private cells are the person's, unless the checkup has its own from a later load.
delete from store.private_cells
using reached
where private_cells.record_id = reached.record_id and (
    {% if file.is_people %}
    (person_id, column_name) in (select person_id, column_name from person_cells where position is not null and part_order is null)
    {% else %}
    former_person is not null and load_id <> $load_id
    {% endif %}
);

insert into store.private_cells
select record_id, column_name, load_id, file_row, null
from store.people
join reached using (person_id)
anti join store.private_cells using (record_id, column_name)
where is_current and position is not null and part_order is null;
{% endif %}

drop table if exists birth_cells;
drop table if exists person_cells;
drop table births;
drop table born
