-- Gives the published columns their meanings, for analysts' tools to show.
begin;
{% for table, column, meaning in comments %}
comment on column {{ table | identifier }}.{{ column | identifier }} is {{ meaning | literal }};
{% endfor %}
commit;
