-- Returns the stems of the bookmarks' files that are still needed.
select unnest([stem, earlier_stem]) from store.bookmarks
