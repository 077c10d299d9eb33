-- No header starts with a space, so no feature can take the ids' names.
select
    version_id as " version",
    record_id as " record",
    {% for field in fields %}
    {{ field.published | identifier }} as {{ field.name | identifier }},
    {% endfor %}
from {{ ("clipped_" ~ outcome) | identifier }}
where version_id between $first and $last and version_id in (from to_score)
