select count(*) > 0
from (select record_id from store.results union all select record_id from store.versions)
where record_id in (select unnest($records::varchar[]))
