{# What the monitoring views share: their totals, their reasons for a null, and their intervals. #}

{# Each view over tallies comes twice: by month, and with the latest year pooled. #}
{% set spans = [
    {"prefix": "", "tallies": "store.monthly_tallies", "row": "outcome and month"},
    {"prefix": "recent_", "tallies": "store.recent_tallies", "row": "outcome, over the latest 12 months"},
] %}

{# The same without the checkups of known cases, for the hit rates. #}
{% set spans_of_new_cases = [
    dict(spans[0], tallies="(from store.monthly_tallies where not is_known_case)"),
    dict(spans[1], tallies="(from store.recent_tallies where not is_known_case)"),
] %}

{% macro totals() -%}
    sum(records)::bigint as records,
    sum(pending)::bigint as pending,
    sum(results)::bigint as results,
    sum(positives)::bigint as positives,
    sum(audit_results)::bigint as audit_results,
    sum(weight) as weight,
    sum(squares) as squares,
    sum(cases) as cases,
    sum(expected) as expected,
    bool_or(partial) as partial,
    bool_and(fair) as fair
{%- endmacro %}

{# Why the totals give no rates at all, or null if they do. #}
{% macro too_few_reason(settings) -%}
    case
        when results >= {{ settings.monitoring.min_results }} then null
        when pending > 0 then 'results pending'
        else 'too few results'
    end
{%- endmacro %}

{# Why they do not say what share of the cases was found. #}
{% macro no_sensitivity_reason(settings) -%}
    coalesce({{ too_few_reason(settings) }}, case
        when not fair or partial and audit_results < 30 then 'too few audit results'
        when positives = 0 then 'no positive results'
    end)
{%- endmacro %}

{# What `interval` needs of a share, a step earlier: written in place, it would be planned a dozen
   times. Unequal weights make results worth fewer trials, by Kish's design effect. #}
{% macro share(name, part, whole, design="squares / weight") -%}
    case when {{ whole }} > 0 then least({{ part }} / {{ whole }}, 1) end as {{ name }}_p,
    3.841459 * {{ design }} / {{ whole }} as {{ name }}_z2_over_n
{%- endmacro %}

{# The share and Wilson's 95% interval, over `per`, and null unless `given`. #}
{% macro interval(name, given="true", per=none) -%}
    {% set p, z2_n = name ~ "_p", name ~ "_z2_over_n" %}
    {% set margin = "sqrt(%s * (%s * (1 - %s) + %s / 4))" % (z2_n, p, p, z2_n) %}
    {% set known = "case when %s is not null and %s then" % (p, given) %}
    {% set scale = " / nullif(%s, 0)" % per if per else "" %}
    {{ known }} {{ p }}{{ scale }} end as {{ name }},
    {{ known }} greatest({{ p }} + {{ z2_n }} / 2 - {{ margin }}, 0) / (1 + {{ z2_n }}){{ scale }} end as {{ name }}_lower,
    {{ known }} least(({{ p }} + {{ z2_n }} / 2 + {{ margin }}) / (1 + {{ z2_n }}), 1){{ scale }} end as {{ name }}_upper
{%- endmacro %}

{# Everyone's totals in each period, and within it by any further columns. #}
{% macro totals_by(tallies, columns="") -%}
    select outcome, period, basis, {{ columns ~ "," if columns }} {{ totals() }}
    from {{ tallies }}
    where subgroup is null
    group by all
{%- endmacro %}

{# Each period's totals over all tiers, which are the denominators of its shares. #}
{% macro period_totals(span, settings) -%}
    select
        outcome, period, records as all_records, weight as all_weight, cases as all_cases, squares / weight as design,
        {{ too_few_reason(settings) }} as too_few_reason, {{ no_sensitivity_reason(settings) }} as reason
    from ({{ totals_by(span.tallies) }})
{%- endmacro %}
