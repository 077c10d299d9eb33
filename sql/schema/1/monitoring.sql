-- Summaries by month, so that the monitoring views stay quick and a night sums up only the months
-- that changed. All of it can be made again from the records, their results and their scores.

-- What the summaries were last made from.
create table store.monitored (
    outcome varchar not null,
    last_score bigint not null,
    last_version bigint not null,
    last_load integer not null,
    basis ubigint not null,       -- a digest of the rows up to those, and of the settings
    today date not null,
    weighed_digest ubigint,       -- of the results that retraining last looked at
    model_id integer,
    suspected_onset date,     -- of a shift in the features that the model does not allow for
    suspected_offset double
);

create table store.balances (
    outcome varchar not null,
    period date not null,
    fingerprint ubigint not null,  -- of the month's results and the settings; a new one marks a change
    results_digest ubigint not null,  -- of the results of its complete days alone
    records bigint not null,
    positives bigint not null,
    negatives bigint not null,
    pending bigint not null,
    untested bigint not null,
    fair boolean not null
);

-- Each result that rates and retraining may use: its day is complete, and it has a weight.
create table store.evidence (
    outcome varchar not null,
    period date not null,
    day date,                -- null for a record without a date on a site that has dates
    lot integer not null,    -- a seeded draw that orders the records of a day
    version_id bigint not null,
    label tinyint not null,
    weight double not null,
    logit double,            -- of its judged score
    fair boolean not null    -- whether every tier of its month has results to stand for it
);

create table store.daily_results (
    outcome varchar not null,
    period date not null,
    day date not null,
    results bigint not null,
    weight double not null,
    squares double not null,
    cases double not null
);

-- A row is one tier of one band of risk or, where `subgroup` is set, of one subgroup. Rows without
-- a period hold the cross-validation of the model in service.
create table store.tallies (
    outcome varchar not null,
    period date,
    subgroup varchar,
    level varchar,
    band integer,
    tier varchar not null,
    records bigint not null,
    pending bigint not null,
    results bigint not null,
    positives bigint not null,
    audit_results bigint not null,
    weight double not null,
    squares double not null,
    cases double not null,
    expected double not null,
    partial boolean not null,
    fair boolean not null
);

-- The figures that do not add up from month to month.
create table store.quality (
    outcome varchar not null,
    period date,
    basis varchar not null,
    intercept double, intercept_lower double, intercept_upper double,
    slope double, slope_lower double, slope_upper double,
    brier double, brier_lower double, brier_upper double,
    auc double, auc_lower double, auc_upper double,
    log_loss double
);

create table store.feature_months (
    period date not null,
    feature varchar not null,
    level varchar,
    records bigint not null,
    sampled bigint not null,
    filled bigint not null,
    mean double,
    variance double
);

create table store.drifted (feature varchar not null, period date not null);

create table store.tier_changes (
    outcome varchar not null,
    night date not null,
    from_tier varchar not null,
    to_tier varchar not null,
    cause varchar not null,
    records bigint not null
);

create table cusum (
    outcome varchar not null,
    day date not null,
    chart varchar not null,
    value double not null,
    alarm_limit double not null
);
comment on table cusum is 'One row per outcome, chart and checkup day of the latest year: the evidence so far that the risks are wrong.';
comment on column cusum.day is 'The checkup date, or else the night that the records were loaded.';
comment on column cusum.chart is 'What it looks for: odds that are higher or lower (twofold), somewhat higher or lower (by half), or a flatter slope.';
comment on column cusum.value is 'The log likelihood ratio since the sum was last at zero.';
comment on column cusum.alarm_limit is 'The value that raises an alert, set by simulation.';
