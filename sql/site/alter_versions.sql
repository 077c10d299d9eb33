-- Drops and adds the typed columns of store.versions, so that it follows the settings.
{% from "terms/pair.sql" import erase_levels %}
{% set types = {"number": "double", "date": "date", "category": "varchar"} %}
{% for name in dropped %}
alter table store.versions drop column {{ name | identifier }};
{# Its values also stand in the models, the summaries and the worklist's reasons. #}
{% set column = name.partition(":")[2] | literal %}
delete from model_terms where feature = {{ column }} and level is not null;
{{ erase_levels("column_name = " ~ column) }}
update model_terms set typical_level = null where feature = {{ column }};
delete from store.feature_months where feature = {{ column }};
delete from store.tallies where subgroup = {{ column }};
{% set histories = "select summary || ' ' || %s from (values ('previous'), ('earlier mean'), ('change in'), ('change from mean')) as summaries(summary)" % column %}
delete from store.score_history where feature in ({{ histories }});
delete from store.worklist;
update store.site set must_rewrite = true;
{% endfor %}
{# Each ALTER copies the table's definition, which for many columns costs more than its rows. #}
{% if added | length > 50 %}
create table store.widened as
select *{% for field in added %}, null::{{ types[field.type] }} as {{ field.quoted }}{% endfor %}

from store.versions;
drop table store.versions;
alter table store.widened rename to versions;
{% else %}
{% for field in added %}
alter table store.versions add column {{ field.quoted }} {{ types[field.type] }};
{% endfor %}
{% endif %}
