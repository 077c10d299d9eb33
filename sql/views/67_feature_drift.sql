-- Reads store.feature_months, and shows each feature against the same month of earlier years, or else the
-- months before. A shift here is no alarm: `drifted` says whether it passed the test that allows for seasons.
{% from "terms/macros.sql" import feature_read %}
create or replace view feature_drift as
with pairs as (
    select
        now.feature as feature, now.period as period, now.level as level,
        past.sampled as sampled, past.filled as filled, past.mean as mean, past.variance as variance,
        month(past.period) = month(now.period) and past.filled >= 30 as same_season
    from store.feature_months as now
    join store.feature_months as past
        on past.feature = now.feature and past.level is not distinct from now.level and past.period < now.period
),
chosen as (select * from pairs qualify same_season = max(same_season) over (partition by feature, period)),
usual as (
    select
        feature, period, level,
        case when bool_or(same_season) then 'same season' else 'earlier months' end as reference,
        1 - sum(filled) / sum(sampled) as usual_missing_share,
        nullif(sum(filled), 0) as usual_filled,
        sum(filled * mean order by mean, filled) / nullif(sum(filled), 0) as usual_mean,
        nullif(sum((filled - 1) * variance order by variance, filled) / nullif(sum(greatest(filled - 1, 0)), 0), 0) as usual_variance
    from chosen
    group by feature, period, level
),
largest as (
    select
        now.*, reference, usual_missing_share, usual_variance,
        case when now.level is null then sqrt(usual_variance) else 1 end as unit,
        (mean - usual_mean) / unit as shift,
        1.959964 * sqrt(variance / nullif(filled, 0) + coalesce(usual_variance, 0) / usual_filled) / unit as margin
    from store.feature_months as now
    left join usual
        on usual.feature = now.feature and usual.period = now.period and usual.level is not distinct from now.level
    qualify row_number() over (
        partition by now.feature, now.period order by round(abs(shift), 9) desc nulls last, now.level
    ) = 1
),
importances as (
    -- The two features of a pair have half of its importance each.
    select outcome, feature, sum(importance order by importance) as importance
    from (
        select outcome, {{ feature_read() }} as feature, importance / case when piece = 'feature' then 2 else 1 end as importance
        from model_terms
        where piece in ('missing', 'feature') and model_id in (select model_id from models where in_service)
    )
    group by all
)
select
    outcome, period, feature,
    case when columns.kind = 'category' then 'category' else 'number' end as kind,
    records, sampled,
    case when level is null then mean end as mean,
    case when level is null then sqrt(variance) end as sd,
    1 - filled / sampled as missing_share,
    usual_missing_share, level, shift,
    shift - margin as shift_lower,
    shift + margin as shift_upper,
    case when level is null then sqrt(variance / usual_variance) end as spread_ratio,
    reference,
    coalesce(importance, 0) as importance,
    abs(shift) * coalesce(importance, 0) as effect,
    exists (from store.drifted where drifted.feature = largest.feature and drifted.period = largest.period) as drifted
from largest
join input_columns as columns on column_name = feature
cross join (select distinct outcome from store.balances) as outcomes
left join importances using (outcome, feature)
order by outcome, period, effect desc, feature;
comment on view feature_drift is 'One row per outcome, feature and month, for the latest 37 months: how its values compare with before.';
comment on column feature_drift.kind is 'number or category.';
comment on column feature_drift.level is 'For a category, the level whose share changed most.';

-- The model treats these as missing.
create or replace view unseen_levels as
with serving as (
    select outcome, feature, level
    from model_terms
    where piece = 'level' and model_id in (select model_id from models where in_service)
),
present as (
    {% set categories = layout.features | selectattr("type", "eq", "category") | list %}
    select feature, level, count(*) as records
    from (
        select
            unnest([{{ categories | map(attribute="name") | map("literal") | join(", ") }}]::varchar[]) as feature,
            unnest([{{ categories | map(attribute="quoted") | join(", ") }}]::varchar[]) as level
        from store.records
    )
    group by feature, level
)
select outcome, feature, level, records
from present
join (select distinct outcome, feature from serving) using (feature)
anti join serving using (outcome, feature, level)
where level is not null;
comment on view unseen_levels is 'One row per outcome and category value that the model in service does not know, and so treats as missing.';
