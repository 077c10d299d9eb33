-- Returns each source that has been read, with the stem of its bookmark's file.
select source, stem from store.bookmarks
