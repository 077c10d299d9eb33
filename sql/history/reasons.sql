{# Words for the reasons that come from history, such as "glucose 6.4, up from 5.6 a year ago".
   `terms` has a score_id and its `term`. `wording` is a Wording of jobs/steps/earlier.py. #}
{% from "history/macros.sql" import history %}
{% from "terms/macros.sql" import as_text %}

{% macro history_reasons(terms, wording) %}
{% if not wording.features %}
select null::bigint as score_id, null::varchar as feature, null::varchar as words where false
{% else %}
{% set say = wording.phrases %}
with told as materialized (
    select score_id, model_id, version_id, person_id, feature, summary, source, of_results, term.number, term.contribution
    from {{ terms }}
    join listed using (score_id)
    join (
        values
        {% for each in wording.features %}
        ({{ each.name | literal }}, {{ each.summary | literal }}, {{ each.source | literal }}::varchar, {{ each.of_results }}){{ "," if not loop.last }}
        {% endfor %}
    ) as features(feature, summary, source, of_results) on feature = term.feature
),
{% set sources = wording.context | map(attribute="source") | select | unique | list %}
{% set numbers = wording.context | rejectattr("of_results") | map(attribute="source") | unique | list %}
{% macro of_source(prefix, names=sources) %}
case when false then null::double {% for name in names %} when source = {{ name | literal }} then {{ (prefix ~ name) | identifier }}{% endfor %} end
{% endmacro %}
-- Whether each term rises or falls over its range. An earlier value is told as a change only if its
-- term runs against that of today's value. Otherwise it is the level that counts.
trends as (
    select model_id, feature, sign(covar_pop(start, constant + (start - typical) * (slope + (start - typical) * curve))) as trend
    from model_terms
    where piece = 'range' and isfinite(start)
    group by model_id, feature
),
facts as (
    select
        told.*,
        summary in ('earlier mean', 'change from mean') as of_mean,
        summary in ('change in', 'change from mean') as is_difference,
        round({{ of_source("number:", numbers) }}, 6) as today,
        if(of_mean, {{ of_source("earlier mean ") }}, {{ of_source("previous ") }}) as exactly,
        case
            when not of_mean then round(exactly, 6)
            when of_results then round(100 * exactly)
            else printf('%.3g', exactly)::double
        end as before,
        if(summary = 'days since', number, {{ of_source(" days since ") }})::integer as days,
        is_difference or coalesce(earlier.trend * own.trend < 0, false)
            and not bool_or(summary like 'change%') over (partition by score_id, source) as is_change
    from told
    join (select * exclude (person_id) from store.versions) using (version_id)
    left join ({{ history(wording.context, "select person_id from told", with_days=true) }}) using (version_id)
    left join trends as earlier on earlier.model_id = told.model_id and earlier.feature = told.feature
    left join trends as own on own.model_id = told.model_id and own.feature = source
)
select
    score_id,
    feature,
    format(
        case
            when summary = 'days since' then if(days is null, {{ say.first_checkup | literal }}, {{ say.last_checkup | literal }})
            when before is null then if(of_results, {{ say.no_result | literal }}, {{ say.none | literal }})
            when of_results and of_mean then {{ say.share | literal }}
            when of_results then if(before > 0, {{ say.positive | literal }}, {{ say.negative | literal }})
            when is_difference and today is null then {{ say.not_today | literal }}
            when today is null or not is_change then if(of_mean, {{ say.mean | literal }}, {{ say.was | literal }})
            when today > before then if(of_mean, {{ say.above_mean | literal }}, {{ say.up | literal }})
            when today < before then if(of_mean, {{ say.below_mean | literal }}, {{ say.down | literal }})
            else if(of_mean, {{ say.at_mean | literal }}, {{ say.same | literal }})
        end,
        coalesce(label, source, ''),
        coalesce({{ as_text("today") }} || coalesce(' ' || unit, ''), ''),
        coalesce({{ as_text("before") }}, ''),
        case
            when days is null then ''
            when days = 1 then {{ say.day | literal }}
            when days < 56 then format({{ say.days | literal }}, days)
            when days between 320 and 410 then {{ say.year | literal }}
            when days < 685 then format({{ say.months | literal }}, round(days / 30.44)::integer)
            else format({{ say.years | literal }}, round(days / 365.25)::integer)
        end,
        case when contribution > 0 then $raises else $lowers end,
        -- Keeps two numbers apart, as in "5.6, 3 years ago".
        if(days = 1 or days between 320 and 410, '', ',')
    ) as words
from facts
left join input_columns on column_name = source
{% endif %}
{% endmacro %}
