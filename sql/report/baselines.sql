-- Returns the comparisons with the baselines that the results allow.
select *, case when baseline = 'chance' then 'chance' when $has_rules then 'rule' else 'oldest' end as kind
from baseline_comparison
where reason is null
