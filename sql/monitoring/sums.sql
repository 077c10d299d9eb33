{# A sum that is the same in any order, and so are sums of such sums: multiples of 2^-24 add up
   without rounding, to 500 million. Threads would otherwise decide the last digits. #}
{% macro exact_sum(value) -%}
coalesce(sum(round(({{ value }}) * 16777216) / 16777216), 0)
{%- endmacro %}

{# Risks are summed up in bands of a tenth of a logit. #}
{% macro band(logit) -%}
floor(10 * greatest(-12, least(12, {{ logit }})))::integer
{%- endmacro %}

{# The results and the untested of each band, in the periods that have any untested. #}
{% macro untested_bands(source, weight) %}
select
    period,
    {{ band("blind_logit") }} as band,
    tier = 'high' as is_high,
    {{ exact_sum("if(label = 1, %s, 0)" % weight) }}::double as positives,
    {{ exact_sum("if(label = 0, %s, 0)" % weight) }}::double as negatives,
    count(*) filter (is_untested)::double as untested
from {{ source }} as banded
where blind_logit is not null and (is_untested or label is not null)
    and exists (from {{ source }} as other where other.is_untested and other.period is not distinct from banded.period)
group by all
order by all
{% endmacro %}
