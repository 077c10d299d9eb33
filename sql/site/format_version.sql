select format_version from store.site
