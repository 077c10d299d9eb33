{# What the monitoring views share. #}

{# Each view over tallies comes twice: by month, and with the latest year pooled. #}
{% set spans = [
    {"prefix": "", "tallies": "store.monthly_tallies", "row": "outcome and month"},
    {"prefix": "recent_", "tallies": "store.recent_tallies", "row": "outcome, over the latest 12 months"},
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

{# Why totals give no rates at all. #}
{% macro scarcity(settings) -%}
    case
        when results >= {{ settings.monitoring.min_results }} then null
        when pending > 0 then 'results pending'
        else 'too few results'
    end
{%- endmacro %}

{# Why they do not say what share of the cases was found. #}
{% macro blindness(settings) -%}
    coalesce({{ scarcity(settings) }}, case
        when not fair or partial and audit_results < 30 then 'too few audit results'
        when positives = 0 then 'no positive results'
    end)
{%- endmacro %}

{# A share and Wilson's 95% interval, over `per`, and null unless `given`. Unequal weights make
   results worth fewer trials, by Kish's design effect. #}
{% macro share(name, part, whole, given, design="squares / weight", per="1") -%}
    {% set p = "least(%s / %s, 1)" % (part, whole) %}
    {% set reach = "(3.841459 * %s / %s)" % (design, whole) %}
    {% set centre = "%s + %s / 2" % (p, reach) %}
    {% set margin = "sqrt(%s * %s * (1 - %s) + pow(%s, 2) / 4)" % (reach, p, p, reach) %}
    {% set known = "case when %s > 0 and %s > 0 and (%s) then" % (whole, per, given) %}
    {{ known }} {{ p }} / {{ per }} end as {{ name }},
    {{ known }} greatest({{ centre }} - {{ margin }}, 0) / (1 + {{ reach }}) / {{ per }} end as {{ name }}_lower,
    {{ known }} least(({{ centre }} + {{ margin }}) / (1 + {{ reach }}), 1) / {{ per }} end as {{ name }}_upper
{%- endmacro %}

{# The results of each narrow band of risk. #}
{% macro bands(span) -%}
    select outcome, period, basis, band, {{ totals() }}
    from {{ span.tallies }}
    where subgroup is null and results > 0
    group by outcome, period, basis, band
{%- endmacro %}
