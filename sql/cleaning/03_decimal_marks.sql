-- Reads `cells`. Returns, per file and column of numbers, how many cells prove that the comma, or the
-- point, is its decimal mark. dialect.py then chooses one, since 1,234 cannot be read alone.
{% from "cleaning/macros/clauses.sql" import one_row_per_cell %}
{% macro proofs(mark, other) %}
    '\d[{{ mark }}](\d\d?|\d{4,})\s|[^\d.,](0|\d{4,})[{{ mark }}]\d|[{{ other }}]\d{3}[{{ mark }}]\d'
{% endmacro %}
with joined as (
    select part, position, ' ' || string_agg(cell, '  ') || ' ' as text
    from ({{ one_row_per_cell(positions, cells="cells" if is_batch else "(from cells limit %d)" % rows) }})
    where cell is not null
    group by part, position
)
select
    part,
    position,
    case when contains(text, ',') then len(regexp_extract_all(text, {{ proofs(",", ".") }})) else 0 end,
    -- Counting is slow. In a file without commas, one proof of a point says as much as many.
    case
        when bool_or(contains(text, ',')) over (partition by part) then len(regexp_extract_all(text, {{ proofs(".", ",") }}))
        else regexp_matches(text, {{ proofs(".", ",") }})::integer
    end
from joined
