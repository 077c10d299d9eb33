select outcome, tier, count(*) from store.worklist group by all order by all
