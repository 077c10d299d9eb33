select must_rewrite, first_snapshot from store.site
