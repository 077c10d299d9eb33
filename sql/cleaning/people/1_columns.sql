-- Reads `store.people`. Returns the columns that tables of people have filled, and whether a guard
-- holds any value of theirs.
select coalesce(list(distinct column_name), []), exists (from store.people_holds) from store.people
