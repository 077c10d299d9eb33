{# What the numbered stages share. jobs/steps/monitor.py runs them in order for one outcome, in one transaction. #}

{# The digest of a set of rows. It tells whether the loads that were summed up still stand (`basis`), whether a
   month changed (`fingerprint`), and whether retraining has new results (`results_digest`). DuckDB joins the
   columns' hashes by xor, so without the second hash, two rows that changed alike would cancel. #}
{% macro digest(columns) -%}
bit_xor(hash(hash({{ columns }})))
{%- endmacro %}

{# A digest of what was loaded up to a version and a load. It changes only if that was altered. #}
{% macro basis(version_id, load_id) -%}
hash(
    $settings_digest,
    (select bit_xor(hash(version_id)) from store.versions where version_id <= {{ version_id }}),
    (select {{ digest("load_id, file_row, label") }} from store.results where load_id <= {{ load_id }}),
    (select bit_xor(hash(record_id)) from store.holds),
    (select count(*) from store.loads where status = 'void')
)
{%- endmacro %}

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
    {{ band("unseen_logit") }} as band,
    tier = 'high' as is_high,
    {{ exact_sum("if(label = 1, %s, 0)" % weight) }}::double as positives,
    {{ exact_sum("if(label = 0, %s, 0)" % weight) }}::double as negatives,
    count(*) filter (is_untested)::double as untested
from {{ source }} as banded
where unseen_logit is not null and (is_untested or label is not null)
    and exists (from {{ source }} as other where other.is_untested and other.period is not distinct from banded.period)
group by all
order by all
{% endmacro %}

{# Sums up `source`, whose `weight` is null unless its result is to be judged. An untested record
   counts as `untested` records, and as a case by its `chance`. #}
{% macro tally(source, subgroups) %}
{% for subgroup in [none] + subgroups %}
insert into store.tallies by name
select
    $outcome as outcome,
    period,
    tier,
    coalesce(is_known_case, false) as is_known_case,
    {% if subgroup %}
    {% set value = subgroup.field.quoted %}
    {{ subgroup.field.name | literal }} as subgroup,
    case
        when {{ value }} is null then '(missing)'
        {% for edge, name in subgroup.bands %}
        when {{ value }} < {{ edge | literal }} then {{ name | literal }}
        {% endfor %}
        else {{ "format('{:g}', %s)" % value if subgroup.field.type == "number" else value ~ "::varchar" }}
    end as level,
    {% else %}
    {{ band("logit") }} as band,
    {% endif %}
    count(*) as records,
    count(*) filter (is_pending) as pending,
    count(weight) as results,
    count(weight) filter (label = 1) as positives,
    count(weight) filter (audit) as audit_results,
    {{ exact_sum("coalesce(weight, untested)") }} as weight,
    {{ exact_sum("coalesce(weight * weight, untested) * inverse_chance") }} as squares,
    {{ exact_sum("coalesce(weight * label, untested * chance)") }} as cases,
    {{ exact_sum("coalesce(weight, untested) / (1 + exp(-logit))") }} as expected,
    {{ exact_sum("nullif(untested, 0)") }} as untested,
    {{ exact_sum("untested * chance") }} as untested_cases,
    {{ exact_sum("nullif(untested, 0) / (1 + exp(-logit))") }} as untested_expected,
    bool_or(partial) as partial,
    bool_and(fair) as fair
from {{ source }}
left join known_cases using (version_id)
{% if subgroup %}
join (select version_id, {{ value }} from store.versions) using (version_id)
{% endif %}
group by all;
{% endfor %}
{% endmacro %}
