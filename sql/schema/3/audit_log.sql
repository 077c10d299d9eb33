-- Who did what. The table is published, so it names no patient and quotes no setting's value.
create table store.audit_log (
    entry_id integer not null,
    logged_at timestamptz not null,
    system_user varchar not null,
    sudo_user varchar,
    action varchar not null,
    subject varchar,
    reason varchar,
    automatic boolean not null
);

-- A digest of each setting as it was last logged, as JSON.
alter table store.site add column logged_settings varchar;
