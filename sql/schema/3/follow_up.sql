-- What nurses did about the people on the worklist, and who was on it when.
alter table store.worklist add column status varchar;
alter table store.worklist add column is_new boolean default false;

-- One row per row of a returned worklist that gives a status or a note. The note itself stays in
-- the stored text, which is private.
create table store.marks (
    outcome varchar not null,
    record_id varchar not null,
    status varchar,
    has_note boolean not null,
    night date not null,  -- of the list that was filled in
    load_id integer not null,
    file_row bigint not null
);

-- One row per unbroken stay of a record on the nights' lists.
create table store.spells (
    outcome varchar not null,
    record_id varchar not null,
    tier varchar not null,  -- this and `audit` are as on its latest night
    audit boolean not null,
    first_run_id integer not null,
    left_run_id integer     -- the first run that did not list it
);

-- The runs that published a list, with the last score and the last load that each knew.
create table store.listed_runs (run_id integer not null, last_score_id bigint, last_load_id integer);
