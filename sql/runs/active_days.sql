-- Each date on which the site published a night or took a file, in order.
select night as day from runs where status <> 'failed'
union
select loaded_on from store.loads
order by day
