-- Per column of numbers, how many cells prove that the comma, or the point, is its decimal mark.
with sampled as (
    select distinct
        unnest({{ columns | map(attribute="position") | list }}) as position,
        unnest([{{ columns | map(attribute="cell") | join(", ") }}]) as cell
    from (from cells limit {{ rows }})
)
select
    position,
    count(*) filter (regexp_matches(cell, '\d,(\d\d?|\d{4,})(\s.*)?$|(^|[^\d.,])(0|\d{4,}),\d|\.\d{3},\d')),
    count(*) filter (regexp_matches(cell, '\d\.(\d\d?|\d{4,})(\s.*)?$|(^|[^\d.,])(0|\d{4,})\.\d|,\d{3}\.\d'))
from sampled
group by position
