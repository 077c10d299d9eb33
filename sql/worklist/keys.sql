-- The records whose check codes begin with these keys, or the keys of these records.
{% from "worklist/macros.sql" import record_key %}
select {{ record_key() }} as key, outcome, record_id
from store.records, (select unnest($outcomes::varchar[]) as outcome)
where {{ "key" if keys is defined else "record_id" }} in (select unnest({{ "$keys" if keys is defined else "$records" }}::varchar[]))
