-- Empties all that cleaning makes, and creates `rebuilt`, in which the records are built afresh
-- beside the stored ones. Returns the last version id, and the columns that any model, past or
-- present, has a term for.
{% from "terms/macros.sql" import feature_read %}
create or replace temp table rebuilt as from store.versions limit 0;
delete from store.results;
delete from store.unmatched_results;
delete from store.marks;
delete from store.holds;
-- Those of load 0 were borrowed from a site, to score a file.
delete from store.people where load_id > 0;
delete from store.people_holds where load_id > 0;
delete from store.issues;
delete from store.late_values;
delete from store.private_cells;
delete from store.spellings where not list_contains($categories::varchar[], column_name);

select coalesce(max(version_id), 0), (
    select list(distinct name) from (select {{ feature_read() }} as name from model_terms where feature is not null)
)
from store.versions
