-- `file_columns` says how each column of the file in hand is read.
create or replace temp table file_columns as from described;

-- The few spellings of a category, a date or a result are each read once.
create or replace temp table spelled as
with counted as (
    select 0 as position, '' as cell, 0::bigint as times where false
    {% for column in file.read_as("category", "date", "outcome") %}
    union all
    select {{ column.position }}, {{ column.cell }}, count(*) from cells group by all
    {% endfor %}
),
tidied as materialized (select *, tidy(cell) as text from counted)
select
    *,
    is_missing_word(text) or list_contains(missing, lower(text)) as means_missing
from tidied
join file_columns using (position)
where not is_blank(text);

{% set lookups = [("date", "days", "day"), ("category", "levels", "level"), ("outcome", "labels", "label")] %}
{% for reading, lookup, _ in lookups if file.read_as(reading) %}
{% include "cleaning/%s.sql" % lookup %}

{% endfor %}

-- The columns that have a spelling with a problem, each with its lookup and what that gives.
select 0, '', '' where false
{% for reading, lookup, meaning in lookups if file.read_as(reading) %}
union all
select distinct position, '{{ lookup }}', '{{ meaning }}' from {{ lookup }} where problem is not null
{% endfor %}
