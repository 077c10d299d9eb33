update store.monitored
set weighed_digest = (select bit_xor(results_digest) from store.balances where outcome = $outcome)
where outcome = $outcome
