-- Returns the alerts for the report: the open ones, and those that acknowledging does not settle.
select kind, severity, cause, outcome, subject, facts, raised_on, alert_id from open_alerts
union all
select kind, 'watch', cause, outcome, subject, facts, raised_on, alert_id
from alerts
where list_contains($still_reported::varchar[], kind) and state = 'acknowledged' and cleared_on is null
order by all
