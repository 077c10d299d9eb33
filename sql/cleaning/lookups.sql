-- `file_columns` says how each column of the file in hand is read.
create or replace temp table file_columns as
select * exclude (respelled_from, respelled_as), map(respelled_from, respelled_as) as respellings from described;

-- The columns in which this file departs from the settings, for the guards.
create or replace temp table departures (position integer, cause varchar);

-- The few spellings of a category, a date or a result are each read once.
create or replace temp table spelled as
with counted as (
    select 0 as position, '' as cell, 0::bigint as times, 0::bigint as people where false
    {% for column in file.read_as("category", "date", "outcome") %}
    union all
    select
        {{ column.position }}, {{ column.cell }}, count(*),
        {% if file.person and column.reading == "category" %}
        -- Counting people is slow, and matters only for a level that is not listed.
        count(distinct {{ file.person.cell }}) filter ({{ column.cell }} not in (''{% for level in column.field.levels %}, {{ level | literal }}{% endfor %}))
        {% else %}
        count(*)
        {% endif %}
    from cells
    group by all
    {% endfor %}
),
tidied as materialized (select *, tidy(cell) as text from counted)
select
    *,
    is_missing_word(text) or list_contains(missing, lower(text)) or text = unsaved_formula() as means_missing
from tidied
join file_columns using (position)
where not is_blank(text);

{% set lookups = [("date", "days", "day"), ("category", "levels", "level"), ("outcome", "labels", "label")] %}
{% for reading, lookup, _ in lookups if file.read_as(reading) %}
{% include "cleaning/%s.sql" % lookup %}

{% endfor %}

-- The columns that have a spelling with a problem, each with its lookup, what that gives, and
-- whether any of them seems to belong in another column.
select 0, '', '', false where false
{% for reading, lookup, meaning in lookups if file.read_as(reading) %}
union all
select position, '{{ lookup }}', '{{ meaning }}', bool_or(is_stray) from {{ lookup }}
where problem is not null or is_stray
group by position
{% endfor %}
