-- Reads `staged`. Makes `persons`, whom the file names; `reached`, the records that it may change;
-- and `former_values`, what those have from their person so far. Returns the stored files that
-- have these people's birth dates.
{% from "cleaning/people/macros.sql" import values_of %}
create or replace temp table reached as
select version_id, record_id, versions.person_id,
    {{ "versions" if file.is_people else "known" }}.person_id as former_person
from {{ versions }} as versions
{% if file.is_people %}
semi join staged using (person_id)
{% else %}
semi join staged using (record_id)
left join (select record_id, person_id from known) as known using (record_id)
{% endif %}
where is_current;

{% if not file.is_people %}
-- A checkup replaces nothing of its person's, unless it has turned out to be somebody else's.
update reached set former_person = null where former_person = person_id;
{% endif %}

create or replace temp table persons as
select person_id from {{ "staged" if file.is_people else "reached" }} where person_id is not null group by person_id;

create or replace temp table former_values as
{{ values_of(fields, "(select former_person as person_id from reached)") }};

select distinct column_name, digest, position, part_order, received_on
from store.people
semi join persons using (person_id)
where is_current and part_order is not null
