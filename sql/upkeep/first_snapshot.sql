select first_snapshot from store.site
