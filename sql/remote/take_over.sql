-- Gives another site's table this site's marker. Where it can, the table stays, with its grants.
{% from "remote/macros.sql" import table_name with context %}
{% if dialect == "postgresql" %}
comment on table {{ table_name(table) }} is {{ marker | literal }};
{% elif dialect == "mysql" %}
alter table {{ table_name(table) }} comment {{ marker | literal }};
{% else %}
drop table {{ table_name(table) }};
{% include "remote/create.sql" %}
{% endif %}
