select from_tier, to_tier, sum(records)
from tier_changes
where outcome = $outcome and from_tier <> to_tier and night > $night - 30
group by from_tier, to_tier
order by
    list_position(['high', 'medium', 'low'], to_tier),
    list_position(['high', 'medium', 'low'], from_tier)
