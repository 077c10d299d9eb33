-- Each baseline's score for the records in the frame `records`, in that frame's order. One that cannot be worked
-- out, such as the logarithm of 0, is missing.
{% from "baselines/macros.sql" import readable %}
with wanted as (
    select index as " index", version_id as " version" from records join store.records as stored using (record_id)
)
select [
    {% for expression in expressions %}
    try((
        {{ expression }}
    )::double),
    {% endfor %}
] as scores
from wanted
join ({{ readable(layout) }}) using (" version")
order by " index"
