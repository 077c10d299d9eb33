select columns(*)::varchar from {{ schema | identifier }}.{{ table | identifier }}
