select today from store.site
