-- The loads that the records are made of, oldest first.
select load_id, loaded_on, erases_blanks, accepted, file, digest, headers, rows_in_file, separator
from store.loads
where status = 'loaded'
order by load_id
