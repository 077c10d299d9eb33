create table models (
    outcome varchar not null,
    model_id integer not null,
    method varchar not null,
    trained_on date not null,
    in_service boolean not null,
    reason varchar not null,
    auc double,
    auc_lower double,
    auc_upper double,
    log_loss double,
    brier double,
    medium_cut double not null,
    high_cut double not null,
    records bigint not null,
    positives bigint not null,
    members map(varchar, double),
    selected varchar[],
    left_out map(varchar, varchar),
    run_id integer not null,
    training_digest varchar not null
);
comment on table models is 'One row per model, with its quality on records that it had not seen.';
comment on column models.reason is 'Why it was or was not put in service.';
comment on column models.records is 'How many records it was trained on.';

create table model_terms (
    outcome varchar not null,
    model_id integer not null,
    feature varchar,
    kind varchar,
    piece varchar not null,
    start double,
    level varchar,
    constant double not null,
    slope double not null,
    curve double not null,
    typical double,
    typical_level varchar,
    importance double
);
comment on table model_terms is 'One row per piece of a scorecard. A piece adds constant + slope * d + curve * d^2 to the logit, where d is the clipped value less the typical one.';

create table clip_bounds (
    outcome varchar not null,
    model_id integer not null,
    feature varchar not null,
    lower double not null,
    upper double not null
);
comment on table clip_bounds is 'One row per model and continuous feature: the quantiles of the training records that its values are clipped to.';

create table training_records (
    outcome varchar not null,
    model_id integer not null,
    record_id varchar not null,
    label tinyint not null,
    weight double not null,
    fold smallint not null,
    held_out_risk double
);
comment on table training_records is 'One row per model and record that it was trained on.';
