-- Some columns of the records in the frame `records`, in that frame's order.
{% from "models/features.sql" import features %}
select index as " index", {{ features(fields) }}
from records
join store.records as stored using (record_id)
order by index
