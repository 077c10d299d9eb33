{# Sums up `source`, whose `weight` is null unless its result is to be judged. An untested record
   counts as `untested` records, and as a case by its `chance`. #}
{% from "monitoring/sums.sql" import band, exact_sum %}
{% macro tally(source, subgroups) %}
{% for subgroup in [none] + subgroups %}
insert into store.tallies by name
select
    $outcome as outcome,
    period,
    tier,
    {% if subgroup %}
    {% set value = subgroup.field.stored | identifier %}
    {{ subgroup.field.name | literal }} as subgroup,
    case
        when {{ value }} is null then '(missing)'
        {% for edge, name in subgroup.bands %}
        when {{ value }} < {{ edge | literal }} then {{ name | literal }}
        {% endfor %}
        else {{ "format('{:g}', %s)" % value if subgroup.field.type == "number" else value ~ "::varchar" }}
    end as level,
    {% else %}
    {{ band("logit") }} as band,
    {% endif %}
    count(*) as records,
    count(*) filter (is_pending) as pending,
    count(weight) as results,
    count(weight) filter (label = 1) as positives,
    count(weight) filter (audit) as audit_results,
    {{ exact_sum("coalesce(weight, untested)") }} as weight,
    {{ exact_sum("coalesce(weight * weight, untested) * inverse_chance") }} as squares,
    {{ exact_sum("coalesce(weight * label, untested * chance)") }} as cases,
    {{ exact_sum("coalesce(weight, untested) / (1 + exp(-logit))") }} as expected,
    {{ exact_sum("nullif(untested, 0)") }} as untested,
    {{ exact_sum("untested * chance") }} as untested_cases,
    {{ exact_sum("nullif(untested, 0) / (1 + exp(-logit))") }} as untested_expected,
    bool_or(partial) as partial,
    bool_and(fair) as fair
from {{ source }}
{% if subgroup %}
join (select version_id, {{ value }} from store.versions) using (version_id)
{% endif %}
group by all;
{% endfor %}
{% endmacro %}
