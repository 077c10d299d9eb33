-- The digests under which the records were cleaned and the views made. A change redoes them.
select cleaning_digest, views_digest from store.site
