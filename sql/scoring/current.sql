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
