-- Reads one column of ids in `cells`. Returns, per file, what a spreadsheet or a data frame has done
-- to them.
select
    part,
    -- 12 became 12.0, in every cell.
    bool_and(regexp_full_match(trim({{ column.cell }}), '\d+\.0+')) as is_floated,
    -- 110101199003071234 became 1.10101E+17.
    min({{ column.cell }}) filter (regexp_full_match({{ column.cell }}, '\d\.\d+[eE]\+?\d\d')) as rounded
from cells
where contains({{ column.cell }}, '.')
group by part
