-- Returns the models that took over to allow for a change, oldest first: what each did to the average record's
-- odds, and how many people on that night's list it moved up and down.
with levels as (
    select
        model_id, trained_on, change, applies_from, shift_onset, intercept,
        {% if branch %}
        (select coalesce(sum(logit_change), 0) from branch_corrections as own where own.model_id = models.model_id and branch = $branch)
        {% else %}
        (select constant from model_terms as own where own.model_id = models.model_id and piece = 'baseline')
        {% endif %} as level
    from models
    join store.lineage using (model_id)
    where outcome = $outcome and promoted
        and model_id <= (select model_id from models where outcome = $outcome and in_service)
),
served as (
    select *, exp(level - lag(level) over earlier) as odds_factor
    from levels
    window earlier as (order by model_id)
    {% if branch %}
    qualify odds_factor <> 1
    {% else %}
    -- A branch's correction leaves the intercept as it was.
    qualify shift_onset is not null and (change <> 'intercept' or intercept <> lag(intercept) over earlier)
    {% endif %}
),
moves as (
    select
        night as trained_on, records,
        list_position(['low', 'medium', 'high'], to_tier) - list_position(['low', 'medium', 'high'], from_tier) as rise
    from tier_changes
    where outcome = $outcome and cause = 'model'
)
select
    trained_on,
    if(change in ('intercept', 'slope'), odds_factor, null),
    applies_from,
    coalesce(sum(records) filter (rise > 0), 0)::bigint,
    coalesce(sum(records) filter (rise < 0), 0)::bigint
from served
left join moves using (trained_on)
where trained_on >= $since
group by model_id, trained_on, change, odds_factor, applies_from
order by model_id
