select digest, any_value(headers), not bool_or(status = 'loaded')
from store.loads
where digest is not null
group by digest
order by min(load_id)
