{# Each kind of term has a file in this folder, with two macros.

   explain(scores, stored_columns) is a query with a row for each score and term of the kind. Its
   columns are outcome, record_id, model_id, score_id, feature (the term's name), the record's
   value as `number` or else as `text`, `typical` as text, and `contribution`.

   export(term, values, bounds) is an expression for what the term adds, or NULL if it is missing.
   `values` names each feature's column, which is not yet clipped. It must translate to every engine. #}

{# One row for each score and feature of a type, with the value that the record had when scored. #}
{% macro cells(scores, stored_columns, type) %}
select
    scored.outcome, scored.record_id, scored.model_id, scored.score_id,
    {% set prefix = type ~ ":" %}
    unnest([{% for name in stored_columns if name.startswith(prefix) %}{{ name.removeprefix(prefix) | literal }}, {% endfor %}]::varchar[]{{ " || coalesce(earlier_features, [])" if type == "number" }}) as feature,
    unnest([{% for name in stored_columns if name.startswith(prefix) %}{{ name | identifier }}, {% endfor %}]::{{ "double" if type == "number" else "varchar" }}[]{{ " || coalesce(earlier_values, [])" if type == "number" }}) as value
from {{ scores }} as scored
join store.versions using (version_id)
{% if type == "number" %}
{# As a branch of a union, this would make DuckDB 1.4 wait for ever. #}
left join (
    -- With record_id, a filter on it reaches the scores here too, and so all that read them.
    select score_id, record_id, list(feature) as earlier_features, list(value) as earlier_values
    from store.score_history
    join (select score_id, record_id from {{ scores }}) as asked using (score_id)
    group by score_id, record_id
) as earlier on earlier.score_id = scored.score_id and earlier.record_id = scored.record_id
{% endif %}
{% endmacro %}

{# In a row of model_terms, the feature that is read. A term over several has a row for each. #}
{% macro feature_read() %}case when piece = 'feature' then level else feature end{% endmacro %}

{# A number as a person writes it, without a final ".0". #}
{% macro as_text(number) %}regexp_replace({{ number }}::varchar, '\.0$', ''){% endmacro %}

{# A constant with an exponent, which makes it a double and not a decimal. #}
{% macro exact(number) %}({{ "%.17e" % number }}){% endmacro %}
