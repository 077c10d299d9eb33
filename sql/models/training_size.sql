-- How many people a model was fitted on, how many of them were positive, and how many features it
-- tried and did without. Those count as parameters too, since trying them is a chance to overfit.
select
    count(*) as people,
    count(*) filter (label = 1) as positives,
    (
        select len(list_filter(map_values(left_out), lambda why: why in ('not selected', 'no effect')))
        from models
        where model_id = $model_id
    ) as rejected_features
from (
    select max(label) as label
    from store.training_records
    join store.versions using (version_id)
    where model_id = (select base_model_id from models where model_id = $model_id)
    group by coalesce(person_id, training_records.record_id)
)
