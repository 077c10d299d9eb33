select outcome, model_id, medium_cut, high_cut from models where in_service order by outcome
