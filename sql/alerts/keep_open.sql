-- Of these kinds, exactly these alerts are open afterwards.
update alerts set cleared_on = $night
where cleared_on is null
    and list_contains($kinds, kind)
    and outcome is not distinct from $outcome
    and not exists (
        from standing where standing.kind = alerts.kind and standing.subject is not distinct from alerts.subject
    );

insert into alerts by name
select
    (select coalesce(max(alert_id), 0) from alerts) + row_number() over (order by kind, subject) as alert_id,
    $outcome::varchar as outcome,
    $night as raised_on,
    *
from standing
where not exists (
    from alerts
    where cleared_on is null
        and outcome is not distinct from $outcome
        and standing.kind = alerts.kind
        and standing.subject is not distinct from alerts.subject
);
