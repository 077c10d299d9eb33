{# One row for each of some scores and each term of its model, and one for the baseline: what it
   adds, from the record as it stood when it was scored. Each kind of term explains itself. #}
{% from "terms/macros.sql" import as_text %}
{% macro explain(scores) %}
select *, coalesce(text, {{ as_text("number") }}) as value
from (
    select scored.outcome, scored.record_id, model_id, score_id, '(baseline)' as feature, constant as contribution,
        null::varchar[] as texts
    from {{ scores }} as scored
    semi join store.versions using (version_id)
    join (from model_terms where piece = 'baseline') using (model_id)
    {% for kind in kinds %}
    {% import "terms/%s.sql" % kind as of_kind %}
    union all by name
    ({{ of_kind.explain(scores, stored_columns) }})
    {% endfor %}
)
{% endmacro %}
