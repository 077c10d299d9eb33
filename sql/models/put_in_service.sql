-- Marks one of the models as its outcome's model in service. `replaced` is null if a person chose
-- it, or if it is to be compared with none before it.
update store.lineage set replaced = $replaced where model_id = $model_id;

update models set
    in_service = model_id = $model_id,
    promoted = promoted or model_id = $model_id,
    held = $held and model_id = $model_id
where outcome = (select outcome from models where model_id = $model_id) and (in_service or model_id = $model_id)
