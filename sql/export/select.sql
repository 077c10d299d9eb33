{# Clipping, model and tiers in one SELECT. It keeps to SQL that translates to every engine. #}
{% set terms = model.scorecard.terms %}
{# With an exponent, a constant is a double and not a decimal. #}
{% macro exact(number) %}({{ "%.17e" % number }}){% endmacro %}
{% macro height(piece, distance) -%}
    {{ exact(piece.constant) }}
    {%- if piece.curve %} + {{ distance }} * ({{ exact(piece.slope) }} + {{ distance }} * {{ exact(piece.curve) }})
    {%- elif piece.slope %} + {{ distance }} * {{ exact(piece.slope) }}
    {%- endif %}
{%- endmacro %}
{# Halving the pieces, so that a value meets a few comparisons and not all of them. #}
{% macro search(pieces, value, distance) -%}
    {% if pieces | length <= 4 %}
    {% if pieces[1:] %}case
        {% for piece in pieces[:-1] %} when {{ value }} < {{ exact(pieces[loop.index].start) }} then {{ height(piece, distance) }} {% endfor %}
        else {{ height(pieces[-1], distance) }} end
    {% else %}{{ height(pieces[0], distance) }}{% endif %}
    {% else %}
    {% set half = pieces | length // 2 %}
    case when {{ value }} < {{ exact(pieces[half].start) }}
        then {{ search(pieces[:half], value, distance) }} else {{ search(pieces[half:], value, distance) }} end
    {% endif %}
{%- endmacro %}
{# What a value adds once it is clipped to this bound. #}
{% macro at_bound(term, bound) -%}
    {{ height(term.pieces | selectattr("start", "le", bound) | list | last, exact(bound - term.typical)) }}
{%- endmacro %}
select
    record_id,
    risk,
    case
        when risk >= {{ exact(model.cuts.high) }} then 'high'
        when risk >= {{ exact(model.cuts.medium) }} or (risk is not null and coverage < {{ exact(least_coverage) }}) then 'medium'
        when risk is not null then 'low'
    end as tier
from (
    select
        record_id,
        coverage,
        case when is_eligible {{ "and coverage > 0" if terms }} then 1 / (1 + exp(-logit)) end as risk
    from (
        select
            record_id,
            is_eligible,
            {# In groups, since engines limit the depth of an expression. #}
            cast({{ exact(model.scorecard.intercept) }} as double)
            {% for group in terms | batch(20) %}
            + ({% for term in group %}{{ " + " if not loop.first }}coalesce(term{{ terms.index(term) }}, {{ exact(term.missing) }}){% endfor %})
            {% endfor %} as logit,
            0
            {% for group in terms | batch(20) %}
            + ({% for term in group %}{{ " + " if not loop.first }}case when term{{ terms.index(term) }} is null then 0 else {{ exact(term.importance) }} end{% endfor %})
            {% endfor %} as coverage
        from (
            select
                record_id,
                is_eligible
                {% for term in terms %}
                {% set value = "value%d" % loop.index0 %}
                {% if term.levels is defined %}
                , case {{ value }}
                    {% for level, add in term.levels.items() %} when {{ level | literal }} then {{ exact(add) }} {% endfor %}
                end
                {% else %}
                {% set bounds = model.bounds.get(term.feature) %}
                {% set lower, upper = bounds or (-1e300, 1e300) %}
                {# NaN and the infinities meet no condition: they are missing, as they are in cleaning. #}
                , case
                    when {{ value }} between {{ exact(lower) }} and {{ exact(upper) }}
                    then {{ search(term.pieces, value, "(%s - %s)" % (value, exact(term.typical))) }}
                    {% if bounds %}
                    when {{ value }} between -1e300 and {{ exact(lower) }} then {{ at_bound(term, lower) }}
                    when {{ value }} between {{ exact(upper) }} and 1e300 then {{ at_bound(term, upper) }}
                    {% endif %}
                end
                {% endif %} as term{{ loop.index0 }}
                {% endfor %}
            from (
                select
                    record_id,
                    (
                        {{ eligible or "true" }}
                    ) as is_eligible
                    {% for term in terms %}
                    {% set type = "text" if term.levels is defined else "double" %}
                    , cast({{ model.columns[term.feature] | identifier }} as {{ type }}) as value{{ loop.index0 }}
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
