-- Fails if a derived feature's expression is not valid SQL over the site's columns.
{% from "cleaning/derive.sql" import derive with context %}
{{ derive("(from store.versions limit 0)", fields | rejectattr("rules.expression") | list, derived) }}
