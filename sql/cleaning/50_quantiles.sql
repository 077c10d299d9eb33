-- Reads `entries` and `labels`. Makes `sampled_values`: the numbers and measured results of a few
-- thousand rows. Returns each column's quantiles there and in the recent records, which guards.py
-- compares to find a changed unit.
{% from "cleaning/macros/clauses.sql" import numbers_of %}
{% macro quantiles(source) %}
    select position, count(*) as n, quantile_cont(value, [0.005, 0.25, 0.5, 0.75, 0.995]) as quantiles
    from {{ source }}
    where value is not null
    group by position
{% endmacro %}

create or replace temp table sampled_values as
select * from (
    select unnest({{ features | map(attribute="position") | list }}::integer[]) as position, {{ numbers_of(features) }} as value
    from entries
    where file_row % $sample_step = 0
    {% for column in outcomes %}
    union all
    select position, number
    from (from staged where file_row % $sample_step = 0)
    join labels on position = {{ column.position }} and cell = {{ column.cell }} and label is not null
    {% endfor %}
)
where value is not null;

with recent as (
    select *
    from {{ usual }}
    where version_id in (
        select version_id
        from {{ usual }}
        {# With a join, the newest could only be found by reading them all. #}
        {{ "anti join store.holds using (record_id)" if has_holds }}
        where is_current
        order by version_id desc
        limit {{ rows }}
    )
),
recent_values as (
    select unnest({{ features | map(attribute="position") | list }}::integer[]) as position, {{ numbers_of(features) }} as value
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
earlier as ({{ quantiles("recent_values") }}),
arriving as ({{ quantiles("sampled_values") }})
select position, earlier.n, earlier.quantiles, arriving.n, arriving.quantiles
from earlier
join arriving using (position)
