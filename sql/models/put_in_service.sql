update models set
    in_service = model_id = $model_id,
    promoted = promoted or model_id = $model_id,
    held = $held and model_id = $model_id
where outcome = $outcome and (in_service or model_id = $model_id)
