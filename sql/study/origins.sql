-- The load and the row that brought each of the records in the frame `records`, in that frame's order.
select load_id, file_row
from records
join store.records as stored using (record_id)
order by index
