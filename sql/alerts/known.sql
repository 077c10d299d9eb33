-- Returns the standing and lately cleared alerts that a check may continue. A null outcome means all.
select
    alert_id, kind, severity, cause, outcome, subject, facts,
    severity_now, raised_on, first_seen_on, cleared_on, acknowledged_on, acknowledgement
from alerts
where list_contains($kinds::varchar[], kind)
    and ($outcome::varchar is null or outcome = $outcome)
    and (cleared_on is null or cleared_on >= $since)
order by cleared_on nulls last, alert_id
