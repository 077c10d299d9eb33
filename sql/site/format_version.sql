-- The format of the stored site, which says which migrations it lacks.
select format_version from store.site
