-- Reads `cells`. Makes `file_columns`, which says how each column is read, and `distinct_cells`.
-- Dates, categories and results have few spellings, so stages 11 to 13 read each spelling only
-- once.
{% from "cleaning/macros/clauses.sql" import one_row_per_cell %}
create or replace temp table file_columns as
select * exclude (respelled_from, respelled_as), map(respelled_from, respelled_as) as respellings from described;

-- The columns whose values are not those that the settings expect. Their records will be held.
create or replace temp table unexpected_columns (position integer, cause varchar);

-- The spellings that have a problem, or that seem to belong in another column.
create or replace temp table flawed_spellings (
    position integer, cell varchar, problem varchar, taken_as varchar, is_quotable boolean, is_stray boolean
);

create or replace temp table distinct_cells as
with counted as (
    select position, cell, count(*) as times
    from ({{ one_row_per_cell(file.read_as("category", "date", "outcome") | map(attribute="position") | list) }})
    group by position, cell
),
tidied as materialized (select *, tidy(cell) as text from counted)
select
    *,
    is_missing_word(text) or list_contains(missing, lower(text)) or text = unsaved_formula() as means_missing
from tidied
join file_columns using (position)
where not is_blank(text)
