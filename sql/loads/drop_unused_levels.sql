-- Takes the levels that no record has any more out of every table that can hold them.
{% from "terms/pair.sql" import erase_levels %}
create or replace temp table unused_levels as
select column_name, spelling from store.spellings
except
select
    unnest([{% for name in categories %}{{ name.partition(":")[2] | literal }}, {% endfor %}]::varchar[]),
    unnest([{{ categories | map("identifier") | join(", ") }}]::varchar[])
from store.versions;

delete from store.spellings where (column_name, spelling) in (from unused_levels);

{% for (schema, table), columns in tables.items() if "level" in columns %}
{% for name in ("feature", "subgroup") if name in columns %}
delete from {{ schema | identifier }}.{{ table | identifier }} where ({{ name }}, level) in (from unused_levels);
{% endfor %}
{% endfor %}

{{ erase_levels("(column_name, spelling) in (from unused_levels)") }}
update model_terms set typical_level = null where (feature, typical_level) in (from unused_levels);
