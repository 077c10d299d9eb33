with serving as (select * from models where outcome = $outcome and in_service),
trained as (
    select
        sum(label * weight) / sum(weight) as prevalence,
        min(checkup_date) as first_checkup,
        max(checkup_date) as last_checkup
    from training_records
    join clean_records using (record_id)
    where model_id = (select model_id from serving)
),
terms as (
    select distinct feature, importance
    from model_terms
    where model_id = (select model_id from serving) and feature is not null
)
select
    serving.*,
    trained.*,
    case when model_id = (select min(model_id) from models where outcome = $outcome) then 'first' else 'refit' end as change,
    (select map(list(feature order by importance desc, feature), list(importance order by importance desc, feature)) from terms) as importances
from serving, trained
