{# The term of a pair, a constant for each cell of a grid. terms/macros.sql says what the first two
   macros make. On either axis, place 0 is for a missing value and for a level without cells. #}
{% from "scoring/macros.sql" import clip %}
{% from "terms/macros.sql" import as_text, cells, exact %}

{% macro explain(scores, stored_columns) %}
with grids as (
    select
        model_id, feature as pair,
        list(constant order by start nulls first, level nulls first, second_start nulls first, second_level nulls first) as constants,
        [list_sort(list_distinct(list(start))), list_sort(list_distinct(list(second_start)))] as starts,
        [list_sort(list_distinct(list(level))), list_sort(list_distinct(list(second_level)))] as levels
    from model_terms
    where kind = 'pair' and piece <> 'feature'
    group by model_id, feature
),
sides as (
    select model_id, feature as pair, level as feature, start::integer + 1 as side
    from model_terms
    where kind = 'pair' and piece = 'feature'
),
-- A feature's typical value is that of its own term.
typicals as (
    select model_id, feature, coalesce(typical_level, {{ as_text("printf('%.4g', typical)::double") }}) as typical
    from model_terms
    where kind <> 'pair' and piece = 'missing'
),
axes as (
    select
        model_id, pair, feature, side, lower, upper, typical,
        starts[side] as bins, levels[side] as listed,
        case when side = 1 then 1 + len(starts[2]) + len(levels[2]) else 1 end as stride
    from sides
    join grids using (model_id, pair)
    left join clip_bounds using (model_id, feature)
    left join typicals using (model_id, feature)
),
placed as (
    select
        held.outcome, record_id, model_id, score_id, pair, side, typical, {{ as_text("round(value, 6)") }} as text,
        stride * len(list_filter(bins, lambda s: s <= {{ clip("value", "lower", "upper") }})) as place
    from ({{ cells(scores, stored_columns, "number") }}) as held
    join axes using (model_id, feature)
    union all
    select
        held.outcome, record_id, model_id, score_id, pair, side, typical, value as text,
        stride * coalesce(list_position(listed, value), 0) as place
    from ({{ cells(scores, stored_columns, "category") }}) as held
    join axes using (model_id, feature)
),
paired as (
    select
        outcome, record_id, model_id, score_id, pair, sum(place)::integer as cell,
        case when count(text) > 0 then {{ both("text") }} end as text, {{ both("typical") }} as typical,
        [max(text) filter (side = 1), max(text) filter (side = 2)] as texts
    from placed
    group by outcome, record_id, model_id, score_id, pair
)
select outcome, record_id, model_id, score_id, pair as feature, text, texts, typical, constants[1 + cell] as contribution
from paired
join grids using (model_id, pair)
{% endmacro %}

{% macro export(term, values, bounds) %}
(cast([
    null{% for constant in (term.cells | sum(start=()))[1:] %}, {{ exact(constant) }}{% endfor %}
] as double[]))[
    1 + {{ term.cells[0] | length }} * {{ place(term.first, values, bounds) }} + {{ place(term.second, values, bounds) }}
]
{% endmacro %}

{# Words for the reasons that are pairs, such as "hgb 118 g/L with sex F". `terms` has a score_id and
   its `term`, and `listed` has the score's model. #}
{% macro pair_reasons(terms) %}
select
    score_id, feature,
    format($if_pair, arg_min(words, start), arg_max(words, start), '', if(max(contribution) > 0, $raises, $lowers)) as words
from (
    select
        score_id, sides.feature, start, term.contribution,
        coalesce(input_columns.label, level) as called,
        coalesce(called || ' ' || term.texts[start::integer + 1] || coalesce(' ' || unit, ''), format($lacking, called)) as words
    from {{ terms }}
    join listed using (score_id)
    join model_terms as sides on sides.model_id = listed.model_id and sides.feature = term.feature and piece = 'feature'
    left join input_columns on column_name = level
    where term.texts is not null
)
group by score_id, feature
{% endmacro %}

{# The two sides' words, joined as the pair's name is. A dash stands for a missing one. #}
{% macro both(column) -%}
    coalesce(max({{ column }}) filter (side = 1), '–') || ' × ' || coalesce(max({{ column }}) filter (side = 2), '–')
{%- endmacro %}

{# A value's place on an axis. NaN and the infinities are missing, as they are in cleaning. #}
{% macro place(axis, values, bounds) %}
{% set value = values[axis.feature] %}
{% if axis.starts %}
{% set lower, upper = bounds.get(axis.feature, (-1e300, 1e300)) %}
{% set lowest, highest = axis.starts | select("le", lower) | list | length, axis.starts | select("le", upper) | list | length %}
case when {{ value }} between -1e300 and 1e300 then {{ search(axis.starts, value, lowest, highest) }} else 0 end
{% elif axis.levels %}
case {{ value }} {% for level in axis.levels %} when {{ level | literal }} then {{ loop.index }} {% endfor %} else 0 end
{% else %}
0
{% endif %}
{% endmacro %}

{# A binary search of the places that a clipped value can have. #}
{% macro search(starts, value, lowest, highest) -%}
    {% if lowest == highest %}{{ lowest }}{% else %}
    {% set half = (lowest + highest) // 2 %}
    case when {{ value }} < {{ exact(starts[half]) }}
        then {{ search(starts, value, lowest, half) }} else {{ search(starts, value, half + 1, highest) }} end
    {% endif %}
{%- endmacro %}

{# Deletes the cells of some levels, which then count as missing. `is_erased` is a condition on
   `column_name` and `spelling`. #}
{% macro erase_levels(is_erased) %}
delete from model_terms as cell
where piece = 'cell' and exists (
    from (
        select level as column_name, case when start = 0 then cell.level else cell.second_level end as spelling
        from model_terms as side
        where side.piece = 'feature' and side.model_id = cell.model_id and side.feature = cell.feature
    )
    where spelling is not null and {{ is_erased }}
);
{% endmacro %}
