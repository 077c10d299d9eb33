-- Per column of numbers, the spread of `sampled_values` beside that of the recent records.
{% macro spread(source) %}
    select position, count(*) as n, quantile_cont(value, [0.005, 0.25, 0.5, 0.75, 0.995]) as quantiles
    from {{ source }}
    where value is not null
    group by position
{% endmacro %}

with recent as (
    select *
    from {{ versions }}
    where version_id in (
        select version_id
        from {{ versions }}
        {# With a join, the newest could only be found by reading them all. #}
        {{ "anti join store.holds using (record_id)" if has_holds }}
        where is_current
        order by version_id desc
        limit {{ rows }}
    )
),

recent_values as (
    select
        unnest({{ features | map(attribute="position") | list }}::integer[]) as position,
        unnest([{{ features | map(attribute="field.stored") | map("identifier") | join(", ") }}]::double[]) as value
    from recent
    {% for column in outcomes %}
    union all (
        select {{ column.position }}, number
        from store.results
        where outcome = {{ column.field.name | literal }} and label is not null
        order by load_id desc, file_row desc
        limit {{ rows }}
    )
    {% endfor %}
),

usual as ({{ spread("recent_values") }}),

arriving as ({{ spread("sampled_values") }})

select position, usual.n, usual.quantiles, arriving.n, arriving.quantiles
from usual
join arriving using (position)
