{# Names, as PostgreSQL, MariaDB and SQLite each quote them. Import this with context. #}
{% macro quoted(name) -%}
{{ "`" ~ name.replace("`", "``") ~ "`" if dialect == "mysql" else name | identifier }}
{%- endmacro %}

{% macro table_name(table) -%}
{% for part in table.split(".") %}{{ quoted(part) }}{{ "." if not loop.last }}{% endfor %}
{%- endmacro %}

{# A table or a user's query, which may end in a comment, under the name `pulled`. #}
{% macro pulled(table, query) -%}
{{ table_name(table) if table else "(\n" ~ query ~ "\n)" }} as pulled
{%- endmacro %}
