-- Reads `cells`. Gives all that several files have stored under the first one's load back to the
-- load and the row that it came from, and writes the counts of rows as stage 64 does.
create or replace temp table origins as
select file_row, $load_ids[part + 1] as load_id, own_row from cells;

{% for table in (versions, "store.results", "store.issues", "store.private_cells") %}
update {{ table }} as stored
set load_id = origins.load_id, file_row = own_row {{ ", first_load_id = origins.load_id" if table == versions }}
from origins
where stored.load_id = $load_id and stored.file_row = origins.file_row;
{% endfor %}

update store.loads set rows_loaded = rows_in_file, duplicates = 0, rows_set_aside = 0
where load_id in (select load_id from origins);

drop table staged;
