-- Whether a version or a result has one of these record ids, which would need erasing.
select count(*) > 0
from (select record_id from store.results union all select record_id from store.versions)
where record_id in (select unnest($records::varchar[]))
