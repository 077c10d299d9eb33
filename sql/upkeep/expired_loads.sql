-- Loads whose original file is too old to be kept.
select load_id
from store.loads
where (select least(today, current_date) from store.site) - loaded_on > $days::integer
