-- Adds `files` to `store.loads`, each as a duplicate if the same content is loaded already. Returns
-- their ids and statuses. Cleaning fills in the counts of rows.
insert into store.loads by name
with earlier as (
    select digest, min(load_id) as load_id
    from store.loads
    where status = 'loaded' and (erases_blanks or not $erases_blanks)
    group by digest
)
select
    (select coalesce(max(load_id), 0) from store.loads) + turn as load_id,
    files.* exclude (turn),
    $loaded_on as loaded_on, $received_on as received_on, $erases_blanks as erases_blanks,
    case when earlier.load_id is null then 'loaded' else 'duplicate' end as status,
    'the same as load ' || earlier.load_id as reason,
    0 as rows_loaded, rows_in_file as duplicates, 0 as rows_set_aside
from files
left join earlier using (digest)
order by turn
returning load_id, status
