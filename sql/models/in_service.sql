select model_id, medium_cut, high_cut, training_digest from models where in_service and outcome = $outcome
