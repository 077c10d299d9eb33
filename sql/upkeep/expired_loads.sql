-- Loads whose original file is not to be kept: it is old, or it holds somebody who was forgotten.
select load_id
from store.loads
where (select least(today, current_date) from store.site) - loaded_on > $days::integer
    or digest in (
        select digest from store.loads semi join (from store.issues where problem = 'forgotten') using (load_id)
    )
