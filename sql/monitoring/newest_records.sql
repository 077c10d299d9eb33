-- The records that the latest night with any was the first to see, unless the model learned from
-- them: how many there are, the headers of that night's files, and for each term how many of
-- them lack a value, or have a level that the model does not know.
with bringers as (
    select * from store.loads where load_id in (select distinct first_load_id from store.versions)
),
latest as (
    select max(run_id) as run_id from bringers where run_id > (select min(run_id) from models)
)
select
    count(*),
    (select flatten(list(headers)) from store.loads where run_id >= (from latest) and status = 'loaded'),
    {% for field in fields %}
    {% set value = field.stored | identifier %}
    [
        count({{ value }}),
        {% if field.type == "category" %}
        count(*) filter ({{ value }} not in (''{% for level in levels[field.name] %}, {{ level | literal }}{% endfor %}))
        {% else %}
        0
        {% endif %}
    ],
    {% endfor %}
from store.records
where first_load_id in (select load_id from bringers where run_id = (from latest))
