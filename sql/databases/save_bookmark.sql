-- Notes a source's new bookmark, and keeps the one before it.
insert into store.bookmarks (source) select $source where $source not in (select source from store.bookmarks);
update store.bookmarks set earlier_stem = stem, stem = $stem where source = $source
