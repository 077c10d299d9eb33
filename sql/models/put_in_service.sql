update models set in_service = model_id is not distinct from $model_id where outcome = $outcome
