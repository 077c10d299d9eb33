-- The settings become a contract, and only what is allowed is published.

-- The rest of what a column's first file showed. A column is `accepted` if it counts although the
-- settings have no line for it, as all those of an earlier format do.
alter table store.found_columns add column missing varchar[] default [];
alter table store.found_columns add column levels varchar[] default [];
alter table store.found_columns add column digits integer;
alter table store.found_columns add column specimen varchar;
alter table store.found_columns add column accepted boolean default true;
alter table store.found_columns add column question varchar;

-- Whether many people have the level, or the settings list it. Others are merely harmless.
alter table store.spellings add column is_usual boolean default true;

-- The guards that a person has lifted for a load. `*` stands for those of all its columns.
alter table store.loads add column accepted_guards varchar[] default [];
update store.loads set accepted_guards = ['*', 'other_values', 'old_value'] where accepted;

-- By the clock, where `loaded_on` may be an earlier night's date. A later checkup is a slip.
alter table store.loads add column received_on date;
update store.loads set received_on = greatest(loaded_on, now()::timestamp::date);

-- Whose result is held, where its row names no record.
alter table store.holds add column person_id varchar;

-- Up to this load, no row is held or set aside by a guard that came with this format.
alter table store.site add column last_load_of_format_2 integer;
update store.site set last_load_of_format_2 = (select coalesce(max(load_id), 0) from store.loads);

-- How many blanks of a column a load filled in records whose result an earlier night had seen.
create table store.late_values (
    outcome varchar not null,
    column_name varchar not null,
    load_id integer not null,
    records bigint not null
);

-- Where the stored text has each record's newest cell of a private column that the worklist shows.
-- The value itself is here only while the record is on the list.
create table store.private_cells (
    record_id varchar not null,
    column_name varchar not null,
    load_id integer not null,
    file_row bigint not null,
    value varchar
);

-- An alert's message now names the guard to lift.
update alerts set facts = json_merge_patch(facts, json_object('guard', subject)) where kind = 'unit_change';

-- The stored text is cleaned again, so that cells which may be about one person are no longer quoted.
update store.site set cleaning_digest = null;
