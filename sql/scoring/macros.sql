{# The rules of scoring that several queries share. #}

{# A value within its bounds. least() and greatest() would turn a missing value into a bound. #}
{% macro clip(value, lower, upper) -%}
case when {{ value }} < {{ lower }} then {{ lower }} when {{ value }} > {{ upper }} then {{ upper }} else {{ value }} end
{%- endmacro %}

{# A risk's tier, as models/scorecard/scoring.py gives it. `low_coverage` is the condition under
   which too much is missing for the low tier. Held-out risks have no coverage, and leave it out. #}
{% macro tier(risk, medium_cut, high_cut, low_coverage=none) -%}
case
    when {{ risk }} >= {{ high_cut }} then 'high'
    when {{ risk }} >= {{ medium_cut }}{% if low_coverage %} or ({{ risk }} is not null and {{ low_coverage }}){% endif %} then 'medium'
    when {{ risk }} is not null then 'low'
end
{%- endmacro %}

{# Those of some latest scores that still stand. One stops being current when its record is held,
   ineligible, void or emptied. Most are of the current version, whose number is quick to join on. #}
{% macro current(scores) %}
select scored.*, person_id, checkup_date
from {{ scores }} as scored
join store.records using (version_id)
anti join (from store.cohort where not is_eligible or is_held) using (outcome, version_id)
union all
select scored.*, person_id, checkup_date
from (from {{ scores }} semi join (from store.versions where not is_current) using (version_id)) as scored
join (from store.cohort semi join (from store.versions where not is_current) using (record_id)) as cohort
    using (outcome, record_id)
where is_eligible and not is_held and not exists (
    from store.unscorable
    where unscorable.outcome = cohort.outcome and unscorable.version_id = cohort.version_id
)
{% endmacro %}

{# For each of some results, the score that the clinic saw before it came. `dates` are those columns of the results
   that hold the record's one date: naming them lets a filter on one apply before the window. #}
{% macro judged(results, dates, others="label") %}
select scores.*, {{ dates }}, {{ others }}
from scores
join {{ results }} as results using (outcome, record_id)
join models using (model_id)
where label is not null
    and not in_sample
    and (first_run_id is null or (scores.run_id <= first_run_id and models.run_id < first_run_id))
qualify row_number() over (
    partition by scores.outcome, scores.record_id, {{ dates }}
    order by coalesce(scores.run_id < first_run_id, true) desc, score_id desc
) = 1
{% endmacro %}
