-- Returns the loads that were voided or accepted since the last night that was not undone, for `status`.
select action, subject
from audit_log
where action in ('void', 'accept') and logged_at > (select max(started_at) from runs where status <> 'failed')
order by logged_at
