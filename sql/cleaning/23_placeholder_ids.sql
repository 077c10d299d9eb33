-- Reads `staged` and the stored records, and takes placeholder person ids out of both. An id such
-- as 0 or 999999 may be somebody's, or be typed for everyone who has none. It is nobody's if it
-- comes far more often than any other, or is alone in having several sexes or ages.
{% set traits = {} %}
{% for column in file.traits if column.trait != "age" or column.reading == "number" %}
{% set _ = traits.update({column.trait: column}) %}
{% endfor %}
create or replace temp table placeholders as
with checkups as (
    select person_id, checkup_date{% for trait, column in traits.items() %}, v{{ column.position }} as {{ trait }}{% endfor %}

    from staged
    union all
    select person_id, checkup_date{% for column in traits.values() %}, {{ column.field.quoted }}{% endfor %}

    from {{ versions }}
    anti join staged using (record_id)
    where is_current
),
people as (
    select
        person_id,
        count(*) as visits,
        is_placeholder_like(person_id) as is_suspect,
        case
            when count(*) = 1 then null
            {% if "sex" in traits %}
            when min(sex) <> max(sex) then true
            {% endif %}
            {% if "birth" in traits %}
            when count(birth) > 1 then min(birth) <> max(birth)
            {% endif %}
            {% if "age" in traits %}
            when count(age + year(checkup_date)) > 1
                then max(year(checkup_date) - age) - min(year(checkup_date) - age) > 2
            when count(age) > 1 then max(age) - min(age) > count(age) + 2
            {% endif %}
        end as is_several
    from checkups
    where person_id is not null
    group by person_id
),
others as (
    select coalesce(max(visits), 1) as most_visits, coalesce(avg(is_several::integer), 0) as share_several
    from people
    where not is_suspect
)
select person_id
from people, others
-- A person may have many results, so only checkups can tell.
where {{ file.has_checkups }} and is_suspect and (
    is_several and share_several < 0.5
    or is_several is not false and visits > 2 * most_visits
)
union
{% include "loads/placeholders.sql" %};

insert into store.issues (load_id, file_row, record_id, column_name, value, problem)
select $load_id, file_row, {{ "record_id" if file.key != "visit" else "null" }}, {{ file.person.field.name | literal }}, person_id, 'no_person'
from staged
semi join placeholders using (person_id)
anti join (from store.issues where problem = 'no_person') using (record_id);

update staged set person_id = null {{ ", record_id = null" if file.key == "visit" }}
where person_id in (from placeholders);

update {{ versions }} set person_id = null where person_id in (from placeholders);
