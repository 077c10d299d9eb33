-- Reads the load's stored text. Makes `cells`: one row per record, with one text column per header
-- (c0, c1...), and two more for each column of pairs such as 120/80. warehouse/cleaning/stages.py
-- runs these stages in order.
{% if file.is_widened %}
create or replace temp table widened_cells as from widened;
{% endif %}

create or replace temp view cells as
select
    *,
    {{ "1 as file_rows," if not file.is_widened }}
    {{ "0 as part," if not is_batch }}
    {% for column in file.columns if column.half_of %}
    {% set pair, which = "c%d" % column.half_of[0], column.half_of[1] %}
    -- A cell that is no pair is the first number's to read, or to report.
    case
        when regexp_matches({{ pair }}, '^[^/／]*[\d０-９]\s*[/／]') then regexp_extract({{ pair }}, '(.*?)[/／](.*)', {{ which }})
        when {{ which }} = 1 then {{ pair }}
    end as {{ column.cell }},
    {% endfor %}
{% if is_batch %}
from joined_cells
{% elif file.is_widened %}
from widened_cells
{% else %}
from read_parquet({{ paths[0] | literal }}, hive_partitioning = false)
{% endif %}
