-- Returns the rows of a table in somebody else's DuckDB file, as text. Times with a zone keep their type,
-- so that the reader can give them in the site's zone.
select
    {% for name, type in columns %}
    {{ name | identifier }}{% if type != 'TIMESTAMP WITH TIME ZONE' %}::varchar{% endif %} as {{ name | identifier }},
    {% endfor %}
from {{ schema | identifier }}.{{ table | identifier }}
