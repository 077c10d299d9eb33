-- Reads `entries`. Adds a version for each record that this file adds or changes. The newest value
-- counts, and a blank erases nothing unless the load asks.
{% set given = file.stored | map(attribute="field") | list %}
{% set inputs = file.layout.stored | rejectattr("rules.expression") | list %}
{% set derived = file.layout.stored | selectattr("rules.expression") | list %}

{% if has_duplicate_ids %}
create or replace temp table merged as
with newest as (
    select
        record_id,
        min(file_row) as first_row,
        max(file_row) as file_row,
        arg_max(person_id, file_row) as person_id,
        arg_max(checkup_date, file_row) as checkup_date,
        {% for field in given %}
        arg_max({{ field.quoted }}, file_row) as {{ field.quoted }},
        {% endfor %}
    from entries
    semi join known_or_repeated using (record_id)
    group by record_id
)
select
    record_id,
    new.file_row,
    coalesce(new.person_id, old.person_id) as person_id,
    coalesce(new.checkup_date, old.checkup_date) as checkup_date,
    coalesce(old.arrival, $last_version + first_row) as arrival,
    old.first_load_id,
    {% for field in inputs %}
    {% if field not in given %} old.{{ field.quoted }}
    {% elif erases_blanks %} new.{{ field.quoted }}
    {% else %} coalesce(new.{{ field.quoted }}, old.{{ field.quoted }})
    {% endif %} as {{ field.quoted }},
    {% endfor %}
from newest as new
left join (from {{ versions }} semi join known using (version_id)) as old using (record_id)
where case
    -- A result alone makes no record: it waits for one.
    when old.version_id is null then {{ file.has_checkups }}
    when old.person_id is distinct from new.person_id and new.person_id is not null then true
    when old.checkup_date is distinct from new.checkup_date and new.checkup_date is not null then true
    {% for field in given %}
    when new.{{ field.quoted }} is distinct from old.{{ field.quoted }} and ({{ erases_blanks }} or new.{{ field.quoted }} is not null) then true
    {% endfor %}
end;

update {{ versions }} set is_current = false
where version_id in (select version_id from known semi join merged using (record_id));
{% endif %}

insert into {{ versions }} by name
with changed as (
    select *, $last_version + file_row as arrival, null::integer as first_load_id
    from entries
    {# A plain scan is inserted by all threads, and a join by one. #}
    {{ "anti join known_or_repeated using (record_id)" if has_duplicate_ids }}
    where {{ file.has_checkups }} and record_id is not null
    {% if has_duplicate_ids %}
    union all by name
    select * from merged
    {% endif %}
    {% if derived and inputs %}
    -- An expression may name a column that this file lacks.
    union all by name
    select {{ inputs | map(attribute="quoted") | join(", ") }} from {{ versions }} where false
    {% endif %}
),
numbered as (
    select
        * replace (coalesce(first_load_id, $load_id) as first_load_id),
        $last_version + file_row as version_id,
        $load_id as load_id,
        true as is_current
    from changed
)
{% if derived %}
{% from "cleaning/macros/derive.sql" import derive %}
{{ derive("numbered", file.layout, derived) }}
{% else %}
select * from numbered
{% endif %}
