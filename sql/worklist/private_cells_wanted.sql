-- Takes away the private values of people who have left the worklist. Gives, for each load and
-- column, the rows whose values are still to be fetched for those who are on it.
update store.private_cells set value = null
where value is not null and record_id not in (select record_id from store.worklist);

select load_id, column_name, list(file_row)
from store.private_cells
semi join store.worklist using (record_id)
where value is null
group by all
