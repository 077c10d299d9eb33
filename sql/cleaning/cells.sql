-- `cells` is the file in hand, and `file_columns` says how each of its columns is read.
{% if path %}
create or replace temp view cells as
select *, 1 as file_rows from read_parquet({{ path | literal }}, hive_partitioning = false);
{% else %}
create or replace temp table widened_cells as from widened;
create or replace temp view cells as from widened_cells;
{% endif %}

create or replace temp table file_columns as from described;

-- The few spellings of a category, a date or a result are each read once.
create or replace temp table spelled as
with counted as (
    select 0 as position, '' as cell, 0::bigint as times where false
    {% for column in columns if column.reading in ("category", "date", "outcome") %}
    union all
    select {{ column.position }}, {{ column.cell }}, count(*) from cells group by all
    {% endfor %}
),
tidied as (select *, tidy(cell) as text from counted)
select
    *,
    is_missing_word(text) or list_contains(missing, lower(text)) as means_missing
from tidied
join file_columns using (position)
where not is_blank(text);
