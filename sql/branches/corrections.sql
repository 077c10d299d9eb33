-- Returns the shifted readings that a model allows for. Without an id, that is the outcome's model in service.
select branch, feature, since, factor, amount, logit_change
from branch_corrections
join models using (outcome, model_id)
where outcome = $outcome and coalesce(model_id = $model_id::integer, in_service)
order by since, branch, feature
