{# Clipping, model and tiers in one SELECT over a table shaped like clean_records. It keeps to SQL
   that translates to every engine. `fence` ends each step, to keep an engine from merging them. #}
{% from "scoring/macros.sql" import tier %}
{% from "terms/macros.sql" import exact %}
{% set terms = model.scorecard.terms %}
{# The sums are taken in groups, since engines limit the depth of an expression. #}
{% set groups = range(terms | length) | batch(20) | list %}
{% macro covered(shares) %}
0
{% for group in groups %}
+ ({% for n in group %}{{ " + " if not loop.first }}case when term{{ n }} is null then 0 else {{ exact(shares[n]) }} end{% endfor %})
{% endfor %}
{% endmacro %}
select
    record_id,
    risk,
    {{ tier("risk", exact(model.cuts.medium), exact(model.cuts.high), "coverage < " ~ exact(min_coverage)) }} as tier
from (
    select
        record_id,
        coverage,
        case when is_eligible {{ "and coverage > 0" if terms }} then 1 / (1 + exp(-logit)) end as risk
    from (
        select
            record_id,
            is_eligible,
            cast({{ exact(model.scorecard.intercept) }} as double)
            {% for group in groups %}
            + ({% for n in group %}{{ " + " if not loop.first }}coalesce(term{{ n }}, {{ exact(terms[n].missing) }}){% endfor %})
            {% endfor %} as logit,
            {% if model.scorecard.coverages_today %}
            greatest({{ covered(model.scorecard.coverages) }}, {{ covered(model.scorecard.coverages_today) }})
            {% else %}
            {{ covered(model.scorecard.coverages) }}
            {% endif %} as coverage
        from (
            select
                record_id,
                is_eligible
                {% for term in terms %}
                {% import "terms/%s.sql" % term.kind as of_kind %}
                , {{ of_kind.export(term, values, model.bounds) }} as term{{ loop.index0 }}
                {% endfor %}
            from (
                select
                    record_id,
                    (
                        {{ eligible or "true" }}
                    )
                    {% if model.is_case %} and not ({{ model.is_case }}){% endif %} as is_eligible
                    {% for name, type in model.scorecard.features.items() %}
                    , cast({{ model.columns[name] | identifier }} as {{ "double" if type == "number" else "text" }}) as {{ values[name] }}
                    {% endfor %}
                from {{ table }}
                {{ fence }}
            ) as typed
            {{ fence }}
        ) as terms
        {{ fence }}
    ) as summed
    {{ fence }}
) as scored
