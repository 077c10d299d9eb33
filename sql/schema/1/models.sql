create table models (
    outcome varchar not null,
    model_id integer not null,
    method varchar not null,
    trained_on date not null,
    in_service boolean not null,
    promoted boolean not null,
    held boolean not null,
    change varchar not null,
    base_model_id integer not null,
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
    prevalence double not null,
    members map(varchar, double),
    selected varchar[],
    left_out map(varchar, varchar),
    run_id integer not null,
    training_digest varchar not null
);
comment on table models is 'One row per model, with its quality on records that it had not seen.';
comment on column models.reason is 'Why it was or was not put in service.';
comment on column models.records is 'How many records it was trained on.';
comment on column models.promoted is 'Whether it has ever been in service.';
comment on column models.held is 'Whether a rollback keeps it in service, until `riskward models release`.';
comment on column models.change is 'first, refit, a new intercept or slope for the model before, or keep for a challenger that did no better.';
comment on column models.base_model_id is 'The model whose terms and training records it shares: itself, unless it is a new intercept or slope.';

-- What the choice of the next update needs to know of each model.
create table store.lineage (
    model_id integer not null,
    intercept double not null,  -- with the slope, takes the base model's held-out logits to this one's
    slope double not null,
    results_seen bigint not null,  -- how many the site had when it was made
    learned_through date not null,
    shift_onset date,
    shift_results bigint not null
);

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

-- Kept for fitted models that have served or are waiting to, and for the newest challenger.
create table store.training_records (
    model_id integer not null,
    record_id varchar not null,
    version_id bigint not null,
    label tinyint not null,
    weight double not null,
    fold smallint not null,
    held_out_risk double
);
