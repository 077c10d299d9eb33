-- Each file of stored cells: its headers, whether all its loads are void, and the rows that
-- cleaning set aside without a record.
with unplaced as (
    select digest, list(distinct file_row) as file_rows
    from store.issues
    join store.loads using (load_id)
    where record_id is null and problem <> 'forgotten'
    group by digest
)
select digest, any_value(headers), not bool_or(status = 'loaded'), any_value(file_rows)
from store.loads
left join unplaced using (digest)
where digest is not null
group by digest
order by min(load_id)
