select cleaning_digest, views_digest from store.site
