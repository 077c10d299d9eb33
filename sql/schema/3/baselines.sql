-- The high tier is compared with other ways of choosing as many people.
alter table store.evidence add column tier varchar;  -- of its judged score; null for a known case

create table store.baselines (
    outcome varchar not null,
    basis varchar not null,
    place integer not null,
    baseline varchar not null,
    tests double not null,
    cases_found double not null,
    baseline_cases_found double not null,
    difference_lower double not null,
    difference_upper double not null,
    missing_share double not null
);
