-- Each load's file, how it was read, and how many of its rows were of forgotten people.
with blanked as (
    select digest, count(distinct file_row) as forgotten_rows
    from store.issues
    join store.loads using (load_id)
    where problem = 'forgotten'
    group by digest
)
select load_id, file, digest, sheet, headers, encoding, separator, rows_in_file, coalesce(forgotten_rows, 0)
from store.loads
left join blanked using (digest)
order by load_id
