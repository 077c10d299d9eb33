{# The term of a category, a constant for each level. terms/macros.sql says what the two macros make. #}
{% from "terms/macros.sql" import cells, exact %}

{% macro explain(scores, stored_columns) %}
select
    cells.outcome, record_id, cells.model_id, score_id, cells.feature, value as text,
    missing.typical_level as typical,
    coalesce(known.constant, missing.constant) as contribution
from ({{ cells(scores, stored_columns, "category") }}) as cells
join (from model_terms where kind = 'category' and piece = 'missing') as missing using (model_id, feature)
left join (from model_terms where kind = 'category' and piece = 'level') as known
    on known.model_id = cells.model_id and known.feature = cells.feature and known.level = value
{% endmacro %}

{% macro export(term, values, bounds) %}
case {{ values[term.feature] }}
    {% for level, constant in term.levels.items() %} when {{ level | literal }} then {{ exact(constant) }} {% endfor %}
end
{% endmacro %}
