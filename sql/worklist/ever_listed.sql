-- The outcomes under which these records are or were on the worklist.
select distinct outcome, record_id
from (select outcome, record_id from store.spells union all select outcome, record_id from store.worklist)
where record_id in (select unnest($records::varchar[])) and list_contains($outcomes::varchar[], outcome)
order by all
