{# When a correction stands against a later file that has the old value. #}

{# The loads whose changes were meant. One that mostly repeats what was known is an export, and the
   next export may put it right. #}
{% macro correcting_loads() -%}
select load_id from store.loads where status = 'loaded' and 2 * duplicates < rows_in_file
{%- endmacro %}

{# A file that is mostly old values is sent to bring them back. #}
{% macro is_stale(load_id, outdated_rows, all_rows) -%}
2 * {{ outdated_rows }} <= {{ all_rows }} and {{ load_id }} > (select last_load_of_format_1 from store.site)
{%- endmacro %}
