{% set types = {"number": "double", "date": "date", "category": "varchar", "private": "varchar"} %}
{% for name in dropped %}
alter table store.versions drop column {{ name | identifier }};
update store.site set must_rewrite = true;
{% endfor %}
{% for field in added %}
alter table store.versions add column {{ field.stored | identifier }} {{ types[field.type] }};
{% endfor %}
