-- Returns the results behind `recent_tier_outcomes`, each with its baselines' scores.
-- Monitoring has just made `validated` and `known_cases`.
{% from "baselines/macros.sql" import baseline_scores, readable %}
with unseen as (
    select version_id as " version", label as " label", tier as " tier", weight * inverse_chance as " weight"
    {% if is_cross_validated %}
    from validated
    anti join known_cases using (version_id)
    where label is not null
    {% else %}
    from store.evidence
    semi join store.recent_periods using (outcome, period)
    where outcome = $outcome and logit is not null and tier is not null
    {% endif %}
)
select
    " label"::double as label,
    (" tier" = 'high')::double as chosen,
    " weight" as weight,
    hash(" person") as person,
    {% for expression in expressions %}
    scores[{{ loop.index }}] as baseline_{{ loop.index }},
    {% endfor %}
from (
    select " version", " label", " tier", " weight", " person", {{ baseline_scores(expressions) }} as scores
    from unseen
    join ({{ readable(layout) }}) using (" version")
)
order by " version"
