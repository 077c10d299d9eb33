{# Sums up `source`, whose `weight` is null unless its result is to be judged. #}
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
    floor(10 * greatest(-12, least(12, logit)))::integer as band,
    {% endif %}
    count(*) as records,
    count(*) filter (is_pending) as pending,
    count(weight) as results,
    count(weight) filter (label = 1) as positives,
    count(weight) filter (audit) as audit_results,
    coalesce(sum(weight), 0) as weight,
    coalesce(sum(weight * weight), 0) as squares,
    coalesce(sum(weight * label), 0) as cases,
    coalesce(sum(weight / (1 + exp(-logit))), 0) as expected,
    bool_or(partial) as partial,
    bool_and(fair) as fair
from {{ source }}
{% if subgroup %}
join (select version_id, {{ value }} from store.versions) using (version_id)
{% endif %}
group by all;
{% endfor %}
{% endmacro %}
