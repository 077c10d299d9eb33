-- For each outcome, the current records with their numbers clipped to the model in service's bounds.
{% from "scoring/macros.sql" import clip %}
{% for outcome in layout.outcomes %}
{% set view = ("clipped_" ~ outcome.name) | identifier %}
create or replace view {{ view }} as
with serving as (
    select map(list(feature), list(lower)) as lowers, map(list(feature), list(upper)) as uppers
    from clip_bounds
    where model_id in (select model_id from models where in_service and outcome = {{ outcome.name | literal }})
),
bounds as (
    select
        null as nothing,
        {% for field in layout.features if field.type == "number" %}
        lowers[{{ field.name | literal }}] as {{ ("lower:" ~ field.name) | identifier }},
        uppers[{{ field.name | literal }}] as {{ ("upper:" ~ field.name) | identifier }},
        {% endfor %}
    from serving
)
select
    record_id,
    version_id,
    {% for field in layout.features %}
    {% if field.type == "number" %}
    {{ clip(field.quoted, ("lower:" ~ field.name) | identifier, ("upper:" ~ field.name) | identifier) }}
    {% else %}
    {{ field.quoted }}
    {% endif %} as {{ field.published | identifier }},
    {% endfor %}
from store.records, bounds;
comment on view {{ view }} is 'One row per record: its features, clipped to the bounds of the model in service.';
{% for field in layout.features if has_comments %}
comment on column {{ view }}.{{ field.published | identifier }} is 'A feature, as the model sees it.';
{% endfor %}
{% endfor %}
