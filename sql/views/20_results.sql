-- Every record under every outcome, and whether it may be scored and learned from.
create or replace view store.cohort as
{% for outcome in layout.outcomes %}
{% set condition = layout.rule_of(outcome.name).eligible %}
select
    {{ outcome.name | literal }} as outcome,
    record_id,
    person_id,
    checkup_date,
    version_id,
    arrival,
    first_load_id,
    {% if condition %}
    record_id in (select record_id from main.clean_records where (
        {{ condition }}
    ))
    {% else %}
    true
    {% endif %}
    {% if outcome.name in layout.windows %}
    and version_id not in (select version_id from store.windows where outcome = {{ outcome.name | literal }} and is_case)
    {% endif %} as is_eligible,
    -- By version, so that while nothing is held, no id need be read.
    version_id in (select version_id from store.versions semi join store.holds using (record_id)) as is_held
from store.records
{{ "union all" if not loop.last }}
{% endfor %};

create or replace view store.load_nights as
select load_id, run_id, coalesce(night, loaded_on) as night
from store.loads
left join main.runs using (run_id);

-- Each record's result, whether a file gave it or it follows from the person's later values.
create or replace view store.labels as
select outcome, record_id, label from store.results
{% if layout.windows %}
union all
select outcome, record_id, label from store.windows where label is not null
{% endif %};

-- One row: the days after which a positive result lapses, or null if only a later negative ends it.
create or replace view store.positive_lapse as
select {{ settings.recent_positive_days | literal }}::integer as lapse_days;

-- No result yet is not a negative result. Positives come back sooner, so a day is complete only
-- when neither it nor any day before it still has a result to wait for.
create or replace view results as
with stated as (
    select
        cohort.outcome as outcome,
        cohort.record_id as record_id,
        person_id,
        checkup_date,
        coalesce(checkup_date, loaded.night) as day,
        label,
        case when label is not null then coalesce(result_date, arrived.night) end as result_date,
        case when label is not null then arrived.run_id end as run_id,
        case when label is not null then coalesce(earlier.run_id, arrived.run_id) end as first_run_id,
        case
            when label = 1 then 'positive'
            when label = 0 then 'negative'
            when value is null and (select today from store.site) - day <= {{ settings.result_days }} then 'pending'
            else 'untested'
        end as state,
        version_id
    from store.cohort
    left join store.results using (outcome, record_id)
    left join store.load_nights as arrived on arrived.load_id = results.load_id
    left join store.load_nights as earlier on earlier.load_id = results.earlier_load_id
    left join store.load_nights as loaded on loaded.load_id = cohort.first_load_id
    where is_eligible and not is_held
    {% for name in layout.windows %} and cohort.outcome <> {{ name | literal }}{% endfor %}

),
-- Not from `stated`, which would then be computed in full, whatever the query asks for.
recent as materialized (
    select outcome, record_id, checkup_date
    from store.cohort
    where is_eligible and not is_held
        and checkup_date >= (select today - {{ settings.result_days }} from store.site)
),
waits as (
    select outcome, min(checkup_date) as first_pending
    from recent
    -- Narrowed first, or DuckDB would build its hash table from every result.
    anti join (from store.results semi join recent using (outcome, record_id)) using (outcome, record_id)
    group by outcome
)
select stated.*, coalesce(checkup_date < first_pending, true) as complete
from stated
left join waits using (outcome)
{% if layout.windows %}
-- In the future, a day is complete when its window has closed.
union all
select
    outcome,
    record_id,
    cohort.person_id as person_id,
    cohort.checkup_date as checkup_date,
    coalesce(cohort.checkup_date, loaded.night) as day,
    label,
    result_date,
    case when label is not null then windows.run_id end as run_id,
    case when label is not null then windows.run_id end as first_run_id,
    case when label = 1 then 'positive' when label = 0 then 'negative' when is_closed then 'untested' else 'pending' end as state,
    cohort.version_id as version_id,
    is_closed as complete
from store.cohort
join store.windows using (outcome, record_id)
left join store.load_nights as loaded on loaded.load_id = cohort.first_load_id
where is_eligible and not is_held
{% endif %};
comment on view results is 'One row per outcome and eligible record that is not held: its result, if it has one.';
comment on column results.day is 'The checkup date, or else the night that the record was loaded.';
comment on column results.run_id is 'The first night that saw the result, or for an outcome in the future, that saw its window closed.';
comment on column results.first_run_id is 'The same for the first result, if this one corrects it.';
comment on column results.state is 'positive, negative, pending or untested.';
