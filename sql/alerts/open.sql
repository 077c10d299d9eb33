select alert_id, severity, outcome, raised_on, message
from alerts
where cleared_on is null
order by severity, alert_id
