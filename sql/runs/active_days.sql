-- Each date on which the site published a night or took a file, in order. A failed night counts
-- only after $today: an earlier one may have been refused for a clock that was behind.
select night as day from runs where status <> 'failed' or night > $today
union
select loaded_on from store.loads
order by day
