-- Reads the newest night's records, unless the model learned from them, so that a broken export shows at
-- once. Returns their number, that night's headers, and for each term how many have a value, and how many
-- have a level that the model does not know.
with source_loads as (
    select * from store.loads where load_id in (select distinct first_load_id from store.versions)
),
latest as (
    select max(run_id) as run_id from source_loads where run_id > (select min(run_id) from models)
)
select
    count(*),
    (select flatten(list(headers)) from store.loads where run_id >= (from latest) and status = 'loaded'),
    {% for field in fields %}
    [
        count({{ field.quoted }}),
        {% if field.type == "category" %}
        count(*) filter ({{ field.quoted }} not in (''{% for level in levels[field.name] %}, {{ level | literal }}{% endfor %}))
        {% else %}
        0
        {% endif %}
    ],
    {% endfor %}
from store.records
where first_load_id in (select load_id from source_loads where run_id = (from latest))
