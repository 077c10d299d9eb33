-- Acknowledging that there are too few results does not make them enough.
select kind, severity, cause, outcome, subject, facts, raised_on from open_alerts
union all
select kind, 'watch', cause, outcome, subject, facts, raised_on
from alerts
where kind = 'too_few_results' and state = 'acknowledged' and cleared_on is null
order by all
