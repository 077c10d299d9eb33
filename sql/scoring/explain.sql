{# What each feature adds to each of some scores, from the record as it stood when it was scored. #}
{% from "scoring/clip.sql" import clip %}
{% macro explain(scores) %}
with terms as (
    select
        model_id, feature, kind, kind || ':' || feature as stored, constant as if_missing,
        typical, typical_level, lower, upper
    from model_terms
    left join clip_bounds using (model_id, feature)
    where piece = 'missing'
),
cells as (
    select
        scored.outcome, scored.record_id, scored.model_id, scored.score_id,
        unnest(['baseline'{% for name in scorable %}, {{ name | literal }}{% endfor %}]) as stored,
        unnest([null::double
            {%- for name in scorable %}, {{ name | identifier if name.startswith("number:") else "null" }}{% endfor %}
        ]) as number,
        unnest([null::varchar
            {%- for name in scorable %}, {{ name | identifier if name.startswith("category:") else "null" }}{% endfor %}
        ]) as level
    from {{ scores }} as scored
    join store.versions using (version_id)
),
shapes as (
    select
        model_id, stored, feature, if_missing, terms.typical, terms.typical_level, lower, upper,
        list(start order by start) filter (piece = 'range') as starts,
        list((constant, slope, curve)::struct(constant double, slope double, curve double) order by start)
            filter (piece = 'range') as pieces,
        list(level order by level) filter (piece = 'level') as levels,
        list(constant order by level) filter (piece = 'level') as heights
    from terms
    join model_terms using (model_id, feature)
    group by all
    union all by name
    select model_id, 'baseline' as stored, '(baseline)' as feature, constant as if_missing
    from model_terms
    where piece = 'baseline'
),
placed as (
    select *, {{ clip("number", "lower", "upper") }} as clipped
    from cells
    join shapes using (model_id, stored)
),
pieced as (
    select *, clipped - typical as d, pieces[len(list_filter(starts, lambda s: s <= clipped))] as p
    from placed
)
select
    outcome, record_id, model_id, score_id, feature, number, level, typical as typical_number,
    coalesce(level, regexp_replace(number::varchar, '\.0$', '')) as value,
    coalesce(typical_level, regexp_replace(printf('%.4g', typical)::double::varchar, '\.0$', '')) as typical,
    coalesce(
        p.constant + d * (p.slope + d * p.curve), heights[list_position(levels, level)], if_missing
    ) as contribution
from pieced
{% endmacro %}
