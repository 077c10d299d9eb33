select model_id, training_digest from models where outcome = $outcome order by model_id desc limit 1
