-- Each baseline's score for the records in the frame `records`, in that frame's order.
{% from "baselines/macros.sql" import baseline_scores, readable %}
with wanted as (
    select index as " index", version_id as " version" from records join store.records as stored using (record_id)
)
select {{ baseline_scores(expressions) }} as scores
from wanted
join ({{ readable(layout) }}) using (" version")
order by " index"
