-- Reads the loads, and returns the latest nights that brought anything new, to tell when files stop.
select distinct night
from store.load_nights
semi join (
    -- Worklists may go on coming back when the laboratory's files have stopped.
    from store.loads where status = 'loaded' and rows_loaded > 0 and headers[1] is distinct from '(record_id)'
) using (load_id)
order by night desc
limit 20
