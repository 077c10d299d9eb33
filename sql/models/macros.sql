{# The `state` of `results` in one byte, for a working table with a row for each record. #}
{% macro narrow_state() -%}
state::enum('positive', 'negative', 'pending', 'untested') as state
{%- endmacro %}

{# Those of some results that went untested, as against those whose result is still to come. Without
   dates, that is known only of a night's records of which some have a result. The months in which
   the tiers decided who was tested are left out, since their audit sample stands for the rest. #}
{% macro untested(results, has_dates) %}
{% if has_dates %}
select *
from {{ results }} as results
where state = 'untested' and complete
{% else %}
with loaded as (
    select results.* replace (load_days.day as day)
    from {{ results }} as results
    join (select version_id, first_load_id as load_id from store.versions) using (version_id)
    join store.load_days using (load_id)
)
select *
from (from loaded qualify state = 'untested' or count(label) over (partition by outcome, day) > 0) as results
where label is null
{% endif %}
    and not exists (
        from store.audited_periods as audited
        where audited.outcome = results.outcome and period = date_trunc('month', day)
    )
{% endmacro %}
