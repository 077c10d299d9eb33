{# The first part of a check code, which stands for one record of one person under one outcome.
   The first load's digest tells this site from another that numbers its records alike. It begins
   with letters, so that no spreadsheet takes it for a number or a date. #}
{% macro record_key() -%}
'rw' || left(md5(concat_ws(
    chr(31), (select arg_min(digest, load_id) from store.loads), outcome, record_id, person_id
)), 10)
{%- endmacro %}

{# The status that counts among a record's marks: that of the newest list, and then the last sent. #}
{% macro latest(column) -%}
arg_max({{ column }}, (marks.night, marks.load_id, marks.file_row))
{%- endmacro %}
