-- One row per outcome in the future and record: what the person's later values say of it.
create table store.windows (
    outcome varchar not null,
    record_id varchar not null,
    person_id varchar not null,
    checkup_date date,
    version_id bigint not null,
    own_label tinyint,           -- of the record's own value
    is_case boolean not null,    -- whether the person's latest value, on or before that day, is positive
    is_closed boolean not null,
    label tinyint,
    result_date date,            -- the first day on which the label could be known
    run_id integer,              -- the first night that saw it closed
    within_days integer not null,
    is_monitored boolean not null default false
);
