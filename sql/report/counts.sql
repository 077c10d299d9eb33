-- Reads the worklist, the scores and the results. Returns the report's counts as rows of table, key and
-- count.
with balance as (select * from class_balance where outcome = $outcome)
select 'to_test', tier, count(*) from worklist where outcome = $outcome group by all
union all
select 'scored', tier, count(*) from store.current_scores where outcome = $outcome group by all
union all
select 'totals', 'positive', coalesce(sum(positives), 0) from balance
union all
select 'totals', 'negative', coalesce(sum(negatives), 0) from balance
union all
select 'totals', 'pending', coalesce(sum(pending), 0) from balance
union all
select 'totals', 'untested', coalesce(sum(untested), 0) from balance
union all
select 'site', 'records', count(*) from store.records
union all
select 'site', 'new results', count(label)
from store.results
join store.load_nights using (load_id)
where outcome = $outcome and night = $night and run_id is not null
