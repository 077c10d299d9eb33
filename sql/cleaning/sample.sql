-- Makes `sampled_values`: the numbers and measured results of a few thousand of the file's rows.
create or replace temp table sampled_values as
select * from (
    select
        unnest({{ features | map(attribute="position") | list }}::integer[]) as position,
        unnest([{{ features | map(attribute="field.stored") | map("identifier") | join(", ") }}]::double[]) as value
    from sampled
    {% for column in outcomes %}
    union all
    select position, number
    from (from staged where file_row % $sample_step = 0)
    join labels on position = {{ column.position }} and cell = {{ column.cell }} and label is not null
    {% endfor %}
)
where value is not null
