-- Returns the rows from the cursor's `start` on, and those without a cursor value, oldest first. A
-- server writes each cell as its own text, which is exact. A time with a zone is given in UTC.
{% from "remote/macros.sql" import pulled, quoted with context %}
{{ "copy (" if dialect == "postgresql" }}
select
    {% for column in columns %}
    {% set cell = "pulled." ~ quoted(column.name) %}
    {% if dialect == "postgresql" and column.kind == "zoned" %} {{ cell }} at time zone 'UTC'
    {% elif dialect == "postgresql" and column.kind == "flag" %} {{ cell }}::integer
    {% elif dialect != "mysql" or column.kind == "text" %} {{ cell }}
    {% elif column.kind == "zoned" %} cast(timestamp '1970-01-01 00:00:00' + interval nullif(unix_timestamp({{ cell }}), 0) second as char)
    {% else %} cast({{ cell }} {{ "+ 0" if column.kind == "flag" }} as char)
    {% endif %} as c{{ loop.index0 }}{{ "," if not loop.last }}
    {% endfor %}
from {{ pulled(table, query) }}
{% if cursor %}
{% set cell = "pulled." ~ quoted(cursor.name) %}
{% if start %}
{% set is_number = start.lstrip("-").replace(".", "").isdigit() %}
{% set time = start.replace("\\", "") | literal %}
where {{ cell }} is null or {{ cell }} >=
    {% if is_number %} {{ "cast(%s as numeric)" % start if dialect == "sqlite" else start }}
    {% elif cursor.kind != "zoned" %} {{ time }}
    {% elif dialect == "mysql" %} convert_tz({{ time }}, '+00:00', @@session.time_zone)
    {% else %} (timestamp {{ time }} at time zone 'UTC')
    {% endif %}
{% endif %}
order by {{ cell }}
{% endif %}
{{ ") to stdout (format csv, header true)" if dialect == "postgresql" }}
