-- The history features of the records in the frame `wanted`, in its order, with any `shifts` undone.
{% from "history/macros.sql" import history, visits %}
with placed as materialized (
    select place, version_id, person_id from wanted left join {{ visits() }} using (record_id)
)
select known.* exclude (version_id)
from placed
left join ({{ history(features, "select person_id from placed", shifts=shifts | default(()), branch=branch) }}) as known using (version_id)
order by place
