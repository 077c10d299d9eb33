-- How far each source has been read. A stem names a file beside the stored cells. The file before
-- it is kept too, since a command that fails is undone only after unused files have been removed.
create table store.bookmarks (source varchar not null, stem varchar, earlier_stem varchar);
