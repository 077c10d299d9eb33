-- Per column of numbers, the spread of this file's values beside that of the recent records.
{% macro values_of(source) %}
    select *
    from (
        select
            unnest({{ columns | map(attribute="position") | list }}) as position,
            unnest([{{ columns | map(attribute="field.stored") | map("identifier") | join(", ") }}]) as value
        from {{ source }}
    )
    where value is not null
{% endmacro %}
{% macro spread(source) %}
    select position, count(*) as n, quantile_cont(value, [0.005, 0.25, 0.5, 0.75, 0.995]) as quantiles
    from {{ source }}
    group by position
{% endmacro %}
create or replace temp table sampled_values as {{ values_of("sampled") }};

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
recent_values as ({{ values_of("recent") }}),
usual as ({{ spread("recent_values") }}),
arriving as ({{ spread("sampled_values") }})
select position, usual.n, usual.quantiles, arriving.n, arriving.quantiles
from usual
join arriving using (position)
