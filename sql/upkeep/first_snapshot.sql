-- The number of the oldest snapshot that may stay. Earlier ones hold values since erased.
select first_snapshot from store.site
