-- Loads whose original file holds somebody who was forgotten.
select load_id
from store.loads
where digest in (
    select digest from store.loads semi join (from store.issues where problem = 'forgotten') using (load_id)
)
