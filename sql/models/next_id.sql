select coalesce(max(model_id), 0) + 1 from models
