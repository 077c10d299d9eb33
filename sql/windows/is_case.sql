{# For the exported query: whether a row of a table shaped like clean_records is of someone already a case. #}
{% from "windows/macros.sql" import is_case %}
{{ is_case("cast(%s as %s)" % (field.published | identifier, "double" if field.type == "number" else "text"), window) }}
