-- Reads the loads, and returns the latest nights that brought anything new, to tell when files stop.
select distinct night
from store.load_nights
semi join (select load_id from store.loads where status = 'loaded' and rows_loaded > 0) using (load_id)
order by night desc
limit 20
