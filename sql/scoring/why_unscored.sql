-- Why a record has no score, for `riskward explain`.
select outcome, reason from unscored where record_id = $record_id order by outcome
