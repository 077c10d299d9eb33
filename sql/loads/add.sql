-- Adds a file to `store.loads`, as a duplicate if the same content is loaded already. Returns its
-- id and its status. Cleaning fills in the counts of rows.
insert into store.loads by name
with earlier as (
    select min(load_id) as load_id
    from store.loads
    where digest = $digest and status = 'loaded' and (erases_blanks or not $erases_blanks)
)
select
    (select coalesce(max(load_id), 0) + 1 from store.loads) as load_id,
    $file as file, $loaded_on as loaded_on, $received_on as received_on,
    $rows as rows_in_file, $erases_blanks as erases_blanks,
    $encoding as encoding, $separator as separator, $sheet as sheet,
    $digest as digest, $headers as headers,
    case when earlier.load_id is null then 'loaded' else 'duplicate' end as status,
    'the same as load ' || earlier.load_id as reason,
    0 as rows_loaded, $rows as duplicates, 0 as rows_set_aside
from earlier
returning load_id, status
