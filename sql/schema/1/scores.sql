create table scores (
    score_id bigint not null,
    outcome varchar not null,
    record_id varchar not null,
    model_id integer not null,
    risk double not null,
    logit double not null,
    tier varchar not null,
    scored_on date not null,
    in_sample boolean not null,
    coverage double not null,
    audit boolean not null,
    run_id integer not null,
    version_id bigint not null
);
comment on table scores is 'One row per scoring, never changed. A record is scored again only when it or the model changed.';

-- Scores that a later one of the same record has replaced. Finding them by a window over
-- `scores` would make every query pay for the whole history.
create table store.superseded (score_id bigint not null, version_id bigint not null);

-- Versions of records that have no value which the model uses.
create table store.unscorable (
    outcome varchar not null,
    version_id bigint not null,
    model_id integer not null
);

-- The worklist as last published. Finding each person's reasons is too slow for a view.
create table store.worklist (
    outcome varchar not null,
    rank bigint not null,
    record_id varchar not null,
    person_id varchar not null,
    checkup_date date,
    risk double not null,
    tier varchar not null,
    audit boolean not null,
    reasons varchar,
    language varchar not null,
    score_id bigint not null,
    version_id bigint not null
);
