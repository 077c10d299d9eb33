-- `cells` is the file in hand.
{% if path %}
create or replace temp view cells as
select *, 1 as file_rows from read_parquet({{ path | literal }}, hive_partitioning = false);
{% else %}
create or replace temp table widened_cells as from widened;
create or replace temp view cells as from widened_cells;
{% endif %}
