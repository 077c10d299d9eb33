-- Notes the digest of the results that retraining has seen, so that a quiet night can skip it.
update store.monitored
set weighed_digest = (select bit_xor(results_digest) from store.balances where outcome = $outcome)
where outcome = $outcome
