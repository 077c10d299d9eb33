-- Returns each outcome's months to chart. One that has only just begun says too little to end a trend on.
with latest as (
    select outcome, period, records >= median(records) over (partition by outcome) / 4 as is_sizable
    from store.balances
    semi join store.real_periods using (outcome, period)
    qualify row_number() over (partition by outcome order by period desc) <= 24
)
select outcome, min(period) as first_month, max(period) as last_month, max(period) filter (is_sizable) as last_sizable
from latest
group by outcome
