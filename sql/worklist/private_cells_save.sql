-- Stores the private values that were fetched for the people on the worklist.
update store.private_cells set value = fetched.value
from fetched
where (private_cells.load_id, private_cells.column_name, private_cells.file_row)
    = (fetched.load_id, fetched.column_name, fetched.file_row)
