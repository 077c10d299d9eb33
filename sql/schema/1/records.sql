create table store.loads (
    load_id integer not null,
    file varchar not null,
    status varchar not null,
    loaded_on date not null,
    run_id integer,
    rows_in_file bigint,
    rows_loaded bigint,
    duplicates bigint,
    rows_set_aside bigint,
    encoding varchar,
    separator varchar,
    sheet varchar,
    reason varchar,
    erases_blanks boolean not null default false,
    accepted boolean not null default false,
    void_after_model integer,  -- the newest model when it was marked void
    digest varchar,     -- names the file that holds its cells as text
    headers varchar[]
);

-- What each column looked like in the first file that filled it. The settings overrule this.
create table store.found_columns (
    position integer not null,
    name varchar not null,
    kind varchar,
    left_out varchar,
    unit varchar
);

-- The one spelling that stands for each category, fixed when the category is first seen.
create table store.spellings (
    column_name varchar not null,
    folded varchar not null,
    spelling varchar not null
);

-- One row per state that a record has been in, so that any score can be computed again.
-- Each input column is added as "type:name". Results are not here: one never causes a rescore.
create table store.versions (
    version_id bigint not null,
    is_current boolean not null,
    record_id varchar not null,
    person_id varchar,
    checkup_date date,
    arrival bigint not null,        -- orders records by when they were first loaded
    first_load_id integer not null,
    load_id integer not null,       -- with file_row, the row that brought this version
    file_row bigint not null
);

-- The newest result of each record. It may come before the record does.
create table store.results (
    outcome varchar not null,
    record_id varchar not null,
    value varchar not null,
    number double,
    label tinyint,
    result_date date,
    load_id integer not null,
    earlier_load_id integer,  -- of the first result, if this one corrects it
    file_row bigint not null
);

-- Results that name only a person, until a checkup of theirs fits.
create table store.unmatched_results as
select * exclude (record_id), null::varchar as person_id, null::date as day from store.results;

-- Records whose value in a column looks like another unit's or another column's.
create table store.holds (
    record_id varchar not null,
    column_name varchar not null,
    load_id integer not null,
    cause varchar not null,
    other varchar,   -- the column that it seems swapped with, or the unit that it came in
    ratio double     -- of its values to the usual ones
);

create table store.issues (
    load_id integer not null,
    file_row bigint not null,
    record_id varchar,
    column_name varchar,
    value varchar,
    problem varchar not null,
    taken_as varchar
);
