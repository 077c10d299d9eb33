-- What users rely on is in `main`. The tables behind it are in `store`.
create schema store;

-- One row: the state of the site as a whole.
create table store.site (
    format_version integer not null,
    today date not null,       -- the latest night, which decides what is still pending
    cleaning_digest varchar,   -- of the settings that the records were cleaned under
    views_digest varchar,      -- of the settings and the SQL that the views were made from
    must_rewrite boolean not null default false,  -- erased values linger in the file's free space
    first_snapshot integer not null default 0     -- earlier snapshots hold erased values
);
insert into store.site (format_version, today) values (0, current_date);

-- Each version of riskward.toml that a night ran under.
create table store.settings (settings_id varchar not null, settings json not null);

create table runs (
    run_id integer not null,
    night date not null,
    status varchar not null,
    scheduled boolean not null,
    started_at timestamptz not null,
    finished_at timestamptz,
    files_loaded integer,
    scores_written bigint,
    models_trained integer,
    seconds map(varchar, double),
    error varchar,
    code_version varchar not null,
    settings_id varchar not null
);
comment on table runs is 'One row per night, or per repeat of it.';
comment on column runs.status is 'done; partial, if a step failed and the rest was published; or failed, if all its work was undone.';
comment on column runs.scheduled is 'Whether `riskward schedule` started it.';
