-- Returns the model that this one's corrections of branches were laid over, or itself if it has none.
with recursive under(model_id) as (
    select $model_id::integer
    union
    select earlier_model_id from models join under using (model_id) semi join branch_corrections using (model_id)
)
select min(model_id) from under
