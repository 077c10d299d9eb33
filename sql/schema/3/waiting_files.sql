-- The files that the last night left in the inbox. A name may be a patient's, so each is known by
-- its inode, which also stays the same while the file grows.
create table store.waiting_files (inode ubigint not null, first_night date not null);
