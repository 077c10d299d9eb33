-- Reads `cells`. Returns, per column of numbers, how many cells prove that the comma, or the point,
-- is its decimal mark. dialect.py then chooses one, since 1,234 cannot be read alone.
{% macro proofs(mark, other) %}
    '\d[{{ mark }}](\d\d?|\d{4,})\s|[^\d.,](0|\d{4,})[{{ mark }}]\d|[{{ other }}]\d{3}[{{ mark }}]\d'
{% endmacro %}
with joined as (
    select position, ' ' || string_agg(cell, '  ') || ' ' as text
    from (
        select
            unnest({{ columns | map(attribute="position") | list }}) as position,
            unnest([{{ columns | map(attribute="cell") | join(", ") }}]) as cell
        -- Enough to meet a proof in any column that has fractions.
        from (from cells limit 2000)
    )
    where cell is not null
    group by position
)
select
    position,
    if(contains(text, ','), len(regexp_extract_all(text, {{ proofs(",", ".") }})), 0),
    -- With no comma to outweigh, one proof is as good as all.
    case
        when bool_or(contains(text, ',')) over () then len(regexp_extract_all(text, {{ proofs(".", ",") }}))
        else regexp_matches(text, {{ proofs(".", ",") }})::integer
    end
from joined
