-- Reads `rebuilt`, and makes its records the current ones in `store.versions`. Only a record that
-- came out differently gets a new version, and so a new score.
create or replace temp table unchanged as
select record_id
from store.versions as old
join rebuilt as new using (record_id)
where old.is_current and new.is_current and case
    when old.person_id is distinct from new.person_id then false
    when old.checkup_date is distinct from new.checkup_date then false
    {% for field in fields if field not in unused %}
    when old.{{ field.quoted }} is distinct from new.{{ field.quoted }} then false
    {% endfor %}
    else true
end;

{% if unused %}
-- No model has used these columns, so they change in place and cause no new score.
update store.versions set
    {% for field in unused %}
    {{ field.quoted }} = new.{{ field.quoted }}{{ "," if not loop.last }}
    {% endfor %}
from (from rebuilt semi join unchanged using (record_id) where is_current) as new
where versions.is_current and versions.record_id = new.record_id;
{% endif %}

update store.versions set is_current = false
where is_current and record_id not in (from unchanged);

insert into store.versions
select * replace ($base + version_id as version_id)
from rebuilt
anti join unchanged using (record_id)
where is_current;

drop table rebuilt;
