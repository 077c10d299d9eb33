-- Returns the model in service, with its training dates and its features' importances, for the model card.
with serving as (select * from models where outcome = $outcome and in_service),
learned as (
    select min(checkup_date) as first_checkup, max(checkup_date) as last_checkup
    from store.versions
    where version_id in (
        select version_id from store.training_records where model_id = (select base_model_id from serving)
    )
),
terms as (
    select distinct feature, importance
    from model_terms
    where model_id = (select model_id from serving) and feature is not null
),
ranked as (
    select map_from_entries(list((feature, importance) order by importance desc, feature)) as importances
    from terms
)
select * from serving, learned, ranked
