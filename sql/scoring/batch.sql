-- No header starts with a space, so no feature can take the first columns' names.
select
    version_id as " version_id",
    record_id as " record_id",
    record_id in (select record_id from training_records where model_id = $model_id) as " in_sample",
    {% for field in fields %}
    {{ field.published | identifier }} as {{ field.name | identifier }},
    {% endfor %}
from {{ ("clipped_" ~ outcome) | identifier }}
where version_id between $first and $last
    {% if has_gaps %}
    and version_id in (from to_score where version_id between $first and $last)
    {% endif %}
