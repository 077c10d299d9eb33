-- A score keeps the history that it was given, since a late or corrected visit changes that history.
create table store.score_history (
    score_id bigint not null,
    version_id bigint not null,
    feature varchar not null,
    value double
);

-- A digest of the visits and results of each lot of people, as the outcome's scores last saw them.
create table store.history_digests (outcome varchar not null, lot usmallint not null, digest ubigint not null);
