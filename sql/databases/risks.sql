-- Returns what a target holds: each current score, with its reasons if it is on the worklist.
select outcome, record_id, person_id, checkup_date, risk, tier, model_id, scored_on, reasons
from store.current_scores
left join (select score_id, reasons from store.worklist) using (score_id)
