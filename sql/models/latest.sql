-- The newest model, leaving out any that was made under a wrong clock.
select model_id, training_digest from models
join store.lineage using (model_id)
where outcome = $outcome and not is_misdated
order by model_id desc limit 1
