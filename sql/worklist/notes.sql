-- Where the stored text has notes on the people of one outcome's list, oldest first.
select digest, headers, list(file_row), list(record_id)
from store.marks
semi join store.worklist using (outcome, record_id)
join store.loads using (load_id)
where outcome = $outcome and has_note
group by load_id, digest, headers
order by load_id
