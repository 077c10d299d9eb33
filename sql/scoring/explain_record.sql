-- One record's current risks, with what each feature adds to them, strongest first.
select outcome, risk, tier, model_id, scored_on, coverage, feature, value, typical, contribution,
    coalesce(input_columns.label, feature) as label, if(kind = 'number', unit, null) as unit
from (from current_risk where record_id = $record_id)
join (from explanations where record_id = $record_id) using (outcome, model_id)
left join input_columns on column_name = feature
order by outcome, abs(contribution) desc, feature
