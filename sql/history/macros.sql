{# The history of a record, defined once: what was known of its person before the day of its checkup.
   Training, scoring, clean_records and the worklist's reasons all read it from here. #}

{# The current records that can have a history, or be part of one. #}
{% macro visits() -%}
(select * from store.versions where is_current and person_id is not null and checkup_date is not null)
{%- endmacro %}

{# The results of some visits, each with the day on which it is known to have been there. That is
   its own date, or else the day of its load. The date of its checkup proves nothing: a table from
   the past may repeat each person's final fate on every row. #}
{% macro known_results(visits) -%}
(
    select
        person_id, outcome, record_id, label,
        greatest(checkup_date, coalesce(result_date, loaded_on)) as day
    from store.results as results
    join {{ visits }} as visited using (record_id)
    join store.loads as loads on loads.load_id = results.load_id
    where label is not null and record_id not in (select record_id from store.holds)
)
{%- endmacro %}

{# One row for each visit, with its version_id and the features under their names. `people` is a
   query of the person_ids that are wanted. `with_days` adds "days since X" for each source X.
   With `shifts`, each reading is what it would have been without those of its `branch` and day. #}
{% macro history(features, people=none, with_days=false, shifts=(), branch=none) %}
{% set numbers = features | rejectattr("of_results") | map(attribute="source") | select | unique | list %}
{% set outcomes = features | selectattr("of_results") | map(attribute="source") | unique | list %}
{% set sources = numbers + outcomes %}
with visits as not materialized (
    select
        version_id, record_id, person_id, checkup_date,
        {% for name in numbers %}
        {% set own = shifts | selectattr("feature", "eq", name) | list %}
        {{ "(" * own | length }}{{ ("number:" ~ name) | identifier }}
        {% for shift in own %}
        {% set is_shifted %}
        {{ branch.quoted }} = {{ shift.branch | literal }} and checkup_date >= date '1970-01-01' + {{ shift.onset }}
        {% endset %}
        - case when {{ is_shifted }} then {{ shift.amount | literal }} else 0 end)
        / case when {{ is_shifted }} then {{ shift.factor | literal }} else 1 end
        {% endfor %}
        as value{{ loop.index0 }},
        {% endfor %}
        record_id in (select record_id from store.holds) as is_held
    from {{ visits() }} as visited
    {% if people %}
    where person_id in ({{ people }})
    {% endif %}
),
-- A held record was a visit, but its values may be in another unit.
events as (
    select
        person_id, checkup_date as day, checkup_date as visited_on
        {% for name in numbers %}
        , case when not is_held then value{{ loop.index0 }} end as value{{ loop.index0 }}
        {% endfor %}
    from visits
    {% if outcomes %}
    union all by name
    select
        person_id, day
        {% for name in outcomes %}
        , case when outcome = {{ name | literal }} then label::double end as value{{ sources.index(name) }}
        {% endfor %}
    from {{ known_results("visits") }} as known
    {% endif %}
),
-- Nobody knows which of one day's values came first, so the day counts once, midway between them.
days as (
    select
        person_id, day, min(visited_on) as visited_on
        {% for name in sources %}
        , (min(value{{ loop.index0 }}) + max(value{{ loop.index0 }})) / 2 as value{{ loop.index0 }}
        {% endfor %}
    from events
    group by person_id, day
),
earlier as (
    select
        person_id, day
        {% for feature in features %}
        {% set value = "value%d" % sources.index(feature.source) if feature.source else none %}
        {% if feature.summary == "days since" %}
        , day - last_value(visited_on ignore nulls) over before
        {% elif feature.summary in ("earlier mean", "change from mean") %}
        {# Whole millionths add up alike in any order. A last digit could move a value across a knot. #}
        , round(avg(try_cast({{ value }} * 1e6 as bigint)) over before) / 1e6
        {% else %}
        , last_value({{ value }} ignore nulls) over before
        {% endif %} as summary{{ loop.index0 }}
        {% endfor %}
        {% for name in sources if with_days %}
        , day - last_value(case when value{{ loop.index0 }} is not null then day end ignore nulls) over before as days{{ loop.index0 }}
        {% endfor %}
    from days
    window before as (partition by person_id order by day rows between unbounded preceding and 1 preceding)
)
select
    version_id
    {% for feature in features %}
    {% if feature.summary in ("change in", "change from mean") %}
    , round(value{{ sources.index(feature.source) }} - summary{{ loop.index0 }}, 9)
    {% else %}
    , summary{{ loop.index0 }}::double
    {% endif %} as {{ feature.name | identifier }}
    {% endfor %}
    {% for name in sources if with_days %}
    , days{{ loop.index0 }} as {{ (" days since " ~ name) | identifier }}
    {% endfor %}
from visits
join earlier on earlier.person_id = visits.person_id and day = checkup_date
{% endmacro %}

{# The rows of store.score_history that differ from the history as it now is, among `scores`. #}
{% macro outdated(features, scores) %}
with kept as materialized (
    select score_id, version_id, feature, value from store.score_history semi join {{ scores }} using (score_id)
),
present as (
    select
        version_id,
        unnest([{{ features | map(attribute="name") | map("literal") | join(", ") }}]) as feature,
        unnest([{{ features | map(attribute="name") | map("identifier") | join(", ") }}]) as value
    from ({{ history(features, "select person_id from store.versions semi join kept using (version_id)") }})
)
select distinct score_id, version_id
from kept
left join present using (version_id, feature)
where kept.value is distinct from present.value
    and feature in ({{ features | map(attribute="name") | map("literal") | join(", ") }})
{% endmacro %}
