-- Reads the worklist, the scores and the results. Returns the report's counts as rows of table, key and
-- count.
select 'to_test', if(audit, 'audit', tier), count(*) from worklist where outcome = $outcome group by all
union all
select 'unusable', cause, 1 from store.unusable where outcome = $outcome
union all
select 'site', 'scored', count(*) from store.current_scores where outcome = $outcome
union all
{% for state, column in {"positive": "positives", "negative": "negatives", "pending": "pending", "untested": "untested"}.items() %}
select 'totals', '{{ state }}', coalesce(sum({{ column }}), 0) from store.balances where outcome = $outcome
union all
{% endfor %}
select 'site', 'records', count(*) from store.records
union all
select 'site', 'new records', count(*)
from store.records
where first_load_id in (select load_id from store.load_nights where night = $night and run_id is not null)
union all
select 'site', 'new results', count(label) + (
    select count(label) from store.windows join runs using (run_id) where outcome = $outcome and night = $night
)
from store.results
join store.load_nights using (load_id)
where outcome = $outcome and night = $night and run_id is not null
