select alert_id, severity, outcome, raised_on, message, state from alerts order by alert_id
