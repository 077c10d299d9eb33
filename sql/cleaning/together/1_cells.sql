-- Reads the stored text of several small files with the same headers. Makes `cells` as stage 01
-- does, as if they were one file. `part` counts the files from 0, and `own_row` is a row's number
-- in its own. warehouse/cleaning/together.py runs the files of this folder.
create or replace temp table joined_cells as
with read as materialized (
    select file_index::integer as part, * from read_parquet($paths, hive_partitioning = false)
),
parts as (
    select part, sum(max(file_row)) over (order by part) - max(file_row) as rows_before from read group by part
)
select * exclude (rows_before) replace ((rows_before + file_row)::uinteger as file_row), file_row as own_row
from read
join parts using (part)
order by part, own_row;

{% include "cleaning/01_cells.sql" %}
