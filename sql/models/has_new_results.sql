-- Whether the digest of the results in store.balances differs from the one that retraining last saw.
select not exists (
    from store.monitored
    where outcome = $outcome
        and weighed_digest = (select bit_xor(results_digest) from store.balances where outcome = $outcome)
)
