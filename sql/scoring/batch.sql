-- A batch of the records in to_score, clipped to the model's bounds.
{% from "models/features.sql" import features %}
select
    version_id as " version_id",
    record_id as " record_id",
    record_id in (select record_id from training_records where model_id = $model_id) as " in_sample",
    {{ features(fields, bounds) }}
    {{ features(history, bounds) }}
from store.records
{% if history %}
join histories using (version_id)
{% endif %}
where version_id between $first and $last
    and version_id in (from to_score where version_id between $first and $last)
