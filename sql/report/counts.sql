-- Several small tables of one outcome, each as a name, a key and a count.
select 'to_test', tier, count(*) from worklist where outcome = $outcome group by all
union all
select 'scored', tier, count(*) from current_risk where outcome = $outcome group by all
union all
select 'unscored', reason, count(*) from unscored where outcome = $outcome group by all
union all
select 'totals', state, count(*) from results where outcome = $outcome group by all
union all
select 'new', 'results', count(*) from results where outcome = $outcome and run_id in (select run_id from runs where night = $night)
order by all
