-- The encodings that the site's text files were read in.
select distinct encoding from store.loads where encoding is not null order by encoding
