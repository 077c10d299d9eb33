-- Reads `staged`. Makes `repeated` (the ids that this file has twice), `known` (those that the site
-- already has) and their union. Returns whether there are any, since most files can skip the rules
-- for them.
create or replace temp table repeated as
select record_id, count(*) as times from staged where record_id is not null group by record_id having count(*) > 1;

create or replace temp table known as
select record_id, version_id, load_id, person_id, checkup_date
from {{ versions }}
semi join staged using (record_id)
where is_current;

-- The known records in full, to compare the file with. A held one is waiting for other values.
create or replace temp view comparable as
from {{ versions }} semi join known using (version_id) anti join store.holds using (record_id);

create or replace temp table known_or_repeated as select record_id from known union select record_id from repeated;

select count(*) > 0 from known_or_repeated
