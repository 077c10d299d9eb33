-- The model in service for an outcome, if there is one.
select model_id from models where in_service and outcome = $outcome
