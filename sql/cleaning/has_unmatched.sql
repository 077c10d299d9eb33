select count(*) > 0 from store.unmatched_results
