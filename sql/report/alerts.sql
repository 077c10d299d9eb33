select kind, severity, cause, outcome, subject, facts, raised_on from alerts where cleared_on is null order by alert_id
