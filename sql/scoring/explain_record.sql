-- One record's current risks, with what each feature adds to them, strongest first.
select outcome, risk, tier, model_id, scored_on, coverage, feature, value, typical, contribution,
    coalesce(input_columns.label, feature) as label, if(kind = 'number', unit, null) as unit,
    (
        select list(level order by start) from model_terms as sides
        where piece = 'feature' and sides.model_id = explained.model_id and sides.feature = explained.feature
    ) as features
from (from current_risk where record_id = $record_id)
join (from explanations where record_id = $record_id) as explained using (outcome, model_id)
left join input_columns on column_name = feature
order by outcome, abs(contribution) desc, feature
