{# The term of a number, a piecewise quadratic. terms/macros.sql says what the two macros make. #}
{% from "scoring/macros.sql" import clip %}
{% from "terms/macros.sql" import as_text, cells, exact %}

{% macro explain(scores, stored_columns) %}
with terms as (
    select
        model_id, feature, typical as median,
        {{ as_text("printf('%.4g', typical)::double") }} as median_text,
        any_value(constant) filter (piece = 'missing') as if_missing,
        list(start order by start) filter (piece = 'range') as starts,
        list({'constant': constant, 'slope': slope, 'curve': curve} order by start) filter (piece = 'range') as pieces
    from model_terms
    where kind = 'number'
    group by all
),
placed as (
    select
        *, {{ clip("value", "lower", "upper") }} as clipped,
        clipped - median as d,
        pieces[len(list_filter(starts, lambda s: s <= clipped))] as p
    from ({{ cells(scores, stored_columns, "number") }})
    join (from terms left join clip_bounds using (model_id, feature) select terms.*, lower, upper) using (model_id, feature)
)
select
    outcome, record_id, model_id, score_id, feature, value as number, median_text as typical,
    coalesce(p.constant + d * (p.slope + d * p.curve), if_missing) as contribution
from placed
{% endmacro %}

{# NaN and the infinities meet no condition: they are missing, as they are in cleaning. #}
{% macro export(term, values, bounds) %}
{% set value = values[term.feature] %}
{% set lower, upper = bounds.get(term.feature, (-1e300, 1e300)) %}
case
    when {{ value }} between {{ exact(lower) }} and {{ exact(upper) }}
    then {{ search(term.pieces, value, "(%s - %s)" % (value, exact(term.typical))) }}
    {% if term.feature in bounds %}
    when {{ value }} between -1e300 and {{ exact(lower) }} then {{ at_bound(term, lower) }}
    when {{ value }} between {{ exact(upper) }} and 1e300 then {{ at_bound(term, upper) }}
    {% endif %}
end
{% endmacro %}

{# A binary search of the pieces, so that a value meets a few comparisons and not all of them. #}
{% macro search(pieces, value, distance) -%}
    {% if pieces | length == 1 %}
    {{ quadratic(pieces[0], distance) }}
    {% elif pieces | length <= 4 %}
    case
        {% for piece in pieces[:-1] %} when {{ value }} < {{ exact(pieces[loop.index].start) }} then {{ quadratic(piece, distance) }} {% endfor %}
        else {{ quadratic(pieces[-1], distance) }} end
    {% else %}
    {% set half = pieces | length // 2 %}
    case when {{ value }} < {{ exact(pieces[half].start) }}
        then {{ search(pieces[:half], value, distance) }} else {{ search(pieces[half:], value, distance) }} end
    {% endif %}
{%- endmacro %}

{# What a value adds once it is clipped to this bound. #}
{% macro at_bound(term, bound) -%}
    {{ quadratic(term.pieces | selectattr("start", "le", bound) | list | last, exact(bound - term.typical)) }}
{%- endmacro %}

{% macro quadratic(piece, distance) -%}
    {{ exact(piece.constant) }}
    {%- if piece.curve %} + {{ distance }} * ({{ exact(piece.slope) }} + {{ distance }} * {{ exact(piece.curve) }})
    {%- elif piece.slope %} + {{ distance }} * {{ exact(piece.slope) }}
    {%- endif %}
{%- endmacro %}
