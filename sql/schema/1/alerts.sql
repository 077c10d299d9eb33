create table alerts (
    alert_id integer not null,
    outcome varchar,
    raised_on date not null,
    kind varchar not null,
    severity varchar not null,
    subject varchar,
    message varchar not null,
    state varchar not null,
    severity_now varchar not null,
    cause varchar not null,
    facts json not null,
    first_seen_on date not null,
    cleared_on date,
    acknowledged_on date,
    acknowledgement varchar
);
comment on table alerts is 'One row per cause for concern, however many nights it lasts.';
comment on column alerts.raised_on is 'The night that it reached its severity.';
comment on column alerts.severity is 'watch or action: the highest that it reached.';
comment on column alerts.state is 'open, acknowledged or cleared.';
