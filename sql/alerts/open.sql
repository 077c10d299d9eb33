-- Returns the open alerts, actions first, for `alerts list` and `status`.
select alert_id, severity, outcome, raised_on, message from open_alerts order by severity, alert_id
