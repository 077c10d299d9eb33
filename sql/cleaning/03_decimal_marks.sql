-- Reads `cells`. Returns, per column of numbers, how many cells prove that the comma, or the point,
-- is its decimal mark. dialect.py then chooses one, since 1,234 cannot be read alone.
{% from "cleaning/macros/clauses.sql" import one_row_per_cell %}
{% macro proofs(mark, other) %}
    '\d[{{ mark }}](\d\d?|\d{4,})\s|[^\d.,](0|\d{4,})[{{ mark }}]\d|[{{ other }}]\d{3}[{{ mark }}]\d'
{% endmacro %}
with joined as (
    select position, ' ' || string_agg(cell, '  ') || ' ' as text
    -- Enough to meet a proof in any column that has fractions.
    from ({{ one_row_per_cell(positions, cells="(from cells limit 2000)") }})
    where cell is not null
    group by position
)
select
    position,
    len(regexp_extract_all(text, {{ proofs(",", ".") }})),
    len(regexp_extract_all(text, {{ proofs(".", ",") }}))
from joined
