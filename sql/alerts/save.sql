-- Writes one episode to `alerts`. One without an id is new.
{% if alert_id %}
update alerts set
    outcome = $outcome, raised_on = $raised_on, kind = $kind, severity = $severity, subject = $subject,
    branch = $branch, message = $message, state = $state, severity_now = $severity_now, cause = $cause, facts = $facts,
    cleared_on = $cleared_on, acknowledged_on = $acknowledged_on, acknowledgement = $acknowledgement
where alert_id = $alert_id
{% else %}
insert into alerts (alert_id, outcome, raised_on, kind, severity, subject, message, state, severity_now, cause, facts, first_seen_on, branch)
select
    coalesce(max(alert_id), 0) + 1, $outcome, $raised_on, $kind, $severity, $subject, $message,
    $state, $severity_now, $cause, $facts, $first_seen_on, $branch
from alerts
{% endif %}
