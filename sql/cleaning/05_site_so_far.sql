-- Reads the site as it was before this load. Returns what the later stages need to know of it, in
-- the order of `SiteSoFar`. The table `usual` has the records that the load is compared with.
select
    (select coalesce(max(version_id), 0) from {{ versions }}) as last_version,
    (select count(*) from (select 1 from {{ usual }} where is_current limit $enough)) as records,
    (select list(lower(column_name)) from (describe {{ usual }})) as stored_columns,
    (select coalesce(list(distinct column_name), []) from store.holds) as held_columns,
    exists (from store.unmatched_results) as has_unmatched_results
