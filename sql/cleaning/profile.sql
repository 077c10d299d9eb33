-- Per column of numbers, the spread of this file's values beside that of the recent records.
{% macro spread(source) %}
    select position, count(*) as n, quantile_cont(value, [0.005, 0.25, 0.5, 0.75, 0.995]) as quantiles
    from (
        select
            unnest({{ columns | map(attribute="position") | list }}) as position,
            unnest([{{ columns | map(attribute="field.stored") | map("identifier") | join(", ") }}]) as value
        from {{ source }}
    )
    where value is not null
    group by position
{% endmacro %}
with recent as (
    select *
    from {{ versions }}
    where version_id in (
        select version_id
        from {{ versions }}
        anti join store.holds using (record_id)
        where is_current
        order by version_id desc
        limit {{ rows }}
    )
),
usual as ({{ spread("recent") }}),
arriving as ({{ spread("sampled") }})
select position, usual.n, usual.quantiles, arriving.n, arriving.quantiles
from usual
join arriving using (position)
