-- The scores of models that were made under a wrong clock are no longer current.
insert into store.superseded
select score_id, version_id
from store.latest_scores
where outcome = $outcome and model_id in (select model_id from store.lineage where is_misdated)
