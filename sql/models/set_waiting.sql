-- This model, or none, is the one that the last check keeps waiting.
update store.lineage set is_too_large = model_id is not distinct from $model_id::integer
where model_id in (select model_id from models where outcome = $outcome);

update models set reason = reason || $remark where model_id = $model_id::integer;
