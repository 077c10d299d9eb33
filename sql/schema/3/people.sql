-- Tables of people, whose columns join to each of a person's checkups.

alter table store.found_columns add column per_person boolean default false;
alter table store.found_columns add column age_from varchar;

-- One row per value that a table of people has given a person in a column. A private cell, such as
-- a birth date, has no value here: the row only says where the stored text has it, and how to read it.
create table store.people (
    person_id varchar not null,
    column_name varchar not null,
    value varchar,
    is_current boolean not null,
    load_id integer not null,
    file_row bigint not null,
    digest varchar,
    position integer,
    part_order varchar,
    received_on date
);

-- The values of people that a guard holds. Each holds all of that person's records.
create table store.people_holds as select * exclude (record_id) from store.holds limit 0;
