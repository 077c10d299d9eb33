-- Returns the sources and targets that have an open alert, for `status`.
select case kind when 'source_failed' then 'source' else 'target' end as role, subject
from alerts
where kind in ('source_failed', 'target_failed') and alert_id in (select alert_id from open_alerts)
order by all
