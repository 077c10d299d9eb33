-- Returns how many records moved between each two tiers in the last 30 days, commonest first. Small counts
-- all show as "<10", so their order must not tell them apart.
select outcome, from_tier, to_tier, sum(records) as records
from tier_changes
where from_tier <> to_tier and night > $night - 30
group by outcome, from_tier, to_tier
order by
    greatest(sum(records), 9) desc,
    list_position(['high', 'medium', 'low'], to_tier),
    list_position(['high', 'medium', 'low'], from_tier)
