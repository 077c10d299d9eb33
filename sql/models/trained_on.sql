-- The ids and features of the records that a model learned from, for a validation to leave out.
{% from "models/features.sql" import features %}
select record_id as " record", {{ features(fields) }}
from store.records
where record_id in (select record_id from training_records where model_id = $model_id)
