-- Reads `entries` and `labels`. Returns the numbers of some features, or the measured results of one
-- outcome, in the recent records (as part -1) and in a few thousand of the load's rows, oldest
-- first. guards.py compares them to find a changed unit.
with sampled as (
    {% if outcome %}
    (
        select load_id as turn, file_row, number
        from store.results
        where outcome = {{ outcome.field.name | literal }} and label is not null
        order by load_id desc, file_row desc
        limit {{ rows }}
    )
    union all
    select null, file_row, number
    from (from staged where file_row % $sample_step = 0)
    join labels on position = {{ outcome.position }} and cell = {{ outcome.cell }} and label is not null
    {% else %}
    {% set numbers = features | map(attribute="field.quoted") | join(", ") %}
    select version_id as turn, null::bigint as file_row, {{ numbers }}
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
    union all
    select null, file_row, {{ numbers }} from entries where file_row % $sample_step = 0
    {% endif %}
)
select case when turn is null then {{ "cells.part" if is_batch else 0 }} else -1 end, sampled.* exclude (turn, file_row)
from sampled
{{ "left join cells using (file_row)" if is_batch }}
order by turn nulls last, sampled.file_row
