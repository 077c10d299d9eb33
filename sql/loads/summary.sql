-- Reads `store.loads`. Returns the loads with these ids, or all, in the order of `LoadSummary`.
select
    load_id, file, status, rows_in_file, rows_loaded, duplicates, rows_set_aside,
    (select count(*) from store.issues where issues.load_id = loads.load_id) as issues,
    (select count(distinct (record_id, person_id)) from store.holds where holds.load_id = loads.load_id) as held,
    reason
from store.loads
where coalesce(list_contains($ids::integer[], load_id), true)
order by load_id
