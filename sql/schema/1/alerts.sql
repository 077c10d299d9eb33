create table alerts (
    alert_id integer not null,
    outcome varchar,
    raised_on date not null,
    kind varchar not null,
    severity varchar not null,
    subject varchar,
    message varchar not null,
    cause varchar not null,
    facts json not null,
    cleared_on date
);
comment on table alerts is 'One row per alert. It stays open until its cause is gone.';
