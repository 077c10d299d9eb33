-- The model that serves an outcome, if any does, and why the night made it.
select model_id, reason from models where in_service and outcome = $outcome
