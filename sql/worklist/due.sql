{% from "scoring/known_cases.sql" import known_cases %}

{# Who is due a test, among some rows of store.cohort: each person's latest checkup, if it is recent and
   has no result, and they are not a known case. A mistyped date in the future is not the newest
   checkup: it would empty the list. #}
{% macro due(cohort) %}
with newest as (
    select coalesce(
        max(checkup_date) filter (checkup_date <= (from store.tomorrow)),
        max(checkup_date)
    ) as day
    from store.records
),
-- By itself, or DuckDB would join the whole history first.
in_reach as materialized (
    select * from {{ cohort }}
    where coalesce(checkup_date >= (select day from newest) - $worklist_days::integer, true)
),
recent as (
    select in_reach.*, label
    from in_reach
    left join (from store.results semi join in_reach using (record_id)) using (outcome, record_id)
),
untested as (select * from recent where label is null),
latest as (
    select *
    from recent
    semi join untested using (outcome, person_id)
    qualify row_number() over (
        partition by outcome, person_id order by checkup_date desc nulls last, arrival desc
    ) = 1
),
known as ({{ known_cases("latest", "(select day from newest)") }})
select outcome, record_id, version_id
from latest
anti join known using (outcome, version_id)
where label is null and is_eligible and not is_held
{% endmacro %}
