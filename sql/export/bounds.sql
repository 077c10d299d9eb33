select feature, lower, upper from clip_bounds where model_id = $model_id
