-- A batch of records to score, clipped to the model's bounds. No header starts with a space, so no
-- feature can take the first columns' names.
{% from "scoring/macros.sql" import clip %}
select
    version_id as " version_id",
    record_id as " record_id",
    record_id in (select record_id from training_records where model_id = $model_id) as " in_sample",
    {% for field in fields %}
    {% set value, pair = field.stored | identifier, bounds.get(field.name) %}
    {{ clip(value, "%.17e" % pair.lower, "%.17e" % pair.upper) if pair else value }} as {{ field.name | identifier }},
    {% endfor %}
from store.records
where version_id between $first and $last
    {% if has_gaps %}
    and version_id in (from to_score where version_id between $first and $last)
    {% endif %}
