-- One record's current risks, with what each feature adds to them, strongest first.
select outcome, risk, tier, model_id, scored_on, coverage, feature, value, typical, contribution
from (from current_risk where record_id = $record_id)
join (from explanations where record_id = $record_id) using (outcome, model_id)
order by outcome, abs(contribution) desc, feature
