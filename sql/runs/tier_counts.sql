-- How many people the worklist has in each outcome and tier.
select outcome, tier, count(*) from store.worklist group by all order by all
