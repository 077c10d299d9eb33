{# The records among `wanted`, a table of outcome and version_id, whose person was already a known case: their
   latest earlier result is positive. If the site sets recent_positive_days, it is any positive within that many
   days of `day` instead. The worklist leaves these records out, and so do the hit rates. #}
{% macro known_cases(wanted, day="checkup_date") %}
with named as (from store.versions where is_current and person_id is not null),
asked as (
    select distinct outcome, named.person_id
    from {{ wanted }} as wanted
    join named using (version_id)
    -- An outcome in the future has no such results. Its cases are not even scored.
    where outcome in (select distinct outcome from store.results)
),
theirs as (
    select outcome, person_id, version_id, checkup_date, arrival, label
    from (select outcome, record_id, person_id, version_id, checkup_date, arrival from named join asked using (person_id)) as visits
    left join store.results using (outcome, record_id)
),
judged as (
    select
        outcome,
        version_id,
        case
            when lapse_days is null then last_value(label ignore nulls) over earlier = 1
            else max(case when label = 1 then coalesce(checkup_date, date '9999-01-01') end) over earlier
                >= coalesce({{ day }} - lapse_days, date '0001-01-01')
        end as is_known
    from theirs, store.positive_lapse
    window earlier as (
        partition by outcome, person_id order by checkup_date nulls first, arrival
        rows between unbounded preceding and 1 preceding
    )
)
select outcome, version_id from judged semi join {{ wanted }} as wanted using (outcome, version_id) where is_known
{% endmacro %}
