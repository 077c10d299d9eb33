-- `file_columns` says how each column of the file in hand is read.
{% from "cleaning/one_row_per_cell.sql" import one_row_per_cell %}
create or replace temp table file_columns as
select * exclude (respelled_from, respelled_as), map(respelled_from, respelled_as) as respellings from described;

-- The columns in which this file departs from the settings, for the guards.
create or replace temp table departures (position integer, cause varchar);

-- The few spellings of a category, a date or a result are each read once.
create or replace temp table spelled as
with counted as (
    select position, cell, count(*) as times,
        {% if file.person %}
        -- Counting people is slow, and matters only for a level that is not listed.
        count(distinct person) filter (reading = 'category' and not list_contains(levels, cell))
        {% else %}
        count(*)
        {% endif %} as people
    from ({{ one_row_per_cell(file.read_as("category", "date", "outcome") | map(attribute="position") | list, file.person) }})
    {{ "join file_columns using (position)" if file.person }}
    group by position, cell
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

-- The spellings that have a problem, or that seem to belong in another column.
create or replace temp table flawed_spellings as
select 0 as position, '' as cell, '' as problem, '' as taken_as, true as is_quotable, true as is_stray where false
{% for reading, lookup, meaning in lookups if file.read_as(reading) %}
union all
select position, cell, problem, {{ meaning }}::varchar, is_quotable, is_stray from {{ lookup }} where problem is not null or is_stray
{% endfor %};

select position, bool_or(is_stray) from flawed_spellings group by position order by position
