-- Reads no row, and fails if a derived feature's expression is not valid SQL over the site's columns.
{% from "cleaning/macros/derive.sql" import derive %}
{{ derive("(from store.versions limit 0)", layout, derived) }}
