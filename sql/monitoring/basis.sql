{# Of a set of rows. DuckDB joins the columns' hashes by xor, so without the second hash, two
   rows that changed alike would cancel. #}
{% macro digest(columns) -%}
bit_xor(hash(hash({{ columns }})))
{%- endmacro %}

{# A digest of what was loaded up to a version and a load. It changes only if that was altered. #}
{% macro basis(version_id, load_id) -%}
hash(
    $salt,
    (select bit_xor(hash(version_id)) from store.versions where version_id <= {{ version_id }}),
    (select {{ digest("load_id, file_row, label") }} from store.results where load_id <= {{ load_id }}),
    (select bit_xor(hash(record_id)) from store.holds),
    (select count(*) from store.loads where status = 'void')
)
{%- endmacro %}

{# Says again that the day is `$since` or later, in terms that let the scan skip the rest. #}
{% macro unless_older() -%}
{{ "(checkup_date >= $since or checkup_date is null)" if has_dates else "version_id >= $first_version" }}
{%- endmacro %}
