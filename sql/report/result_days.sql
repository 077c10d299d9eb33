-- Returns each day's judged results around a change, with the sum of the risks that the clinic saw.
with days as (
    select day, count(*) as results, sum(label)::double as positives, sum(1 / (1 + exp(-logit)) order by logit) as expected
    from store.evidence
    semi join store.real_periods using (outcome, period)
    where outcome = $outcome and logit is not null and day >= $since::date - 366
    {% if branch_field %}
        and version_id in (select version_id from store.versions where {{ branch_field.quoted }} = $branch)
    {% endif %}
    group by day
)
select day, day, results, positives, positives, expected
from days
qualify day >= $since or row_number() over (partition by day < $since order by day desc) <= $days_before
order by day
