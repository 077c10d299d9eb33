-- Returns the months to chart. One that has only just begun says too little to end a trend on.
with sized as (
    select period, records >= median(records) over () / 4 as is_sizable
    from class_balance
    semi join store.real_periods using (outcome, period)
    where outcome = $outcome
),
latest as (select * from sized order by period desc limit 24)
select min(period), max(period), max(period) filter (is_sizable) from latest
