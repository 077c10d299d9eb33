-- Sums up the changed months again, with the weight of each stratum's results.
{% from "monitoring/basis.sql" import digest %}
{% from "monitoring/tally.sql" import tally %}
{% for table in ("balances", "evidence", "daily_results", "tallies", "quality") %}
delete from store.{{ table }} where outcome = $outcome and period in (from changed);
{% endfor %}

create or replace temp table stratum_weights as select * from weights;

create or replace temp view weighed as
with months as (
    select period, bool_or(partial) as partial, bool_and(fair) as fair from stratum_weights group by period
)
select
    seen.*,
    case when complete and label is not null then nullif(coalesce(weight, 1), 0) end as weight,
    coalesce(months.partial, false) as partial,
    coalesce(months.fair, true) as fair
from seen
left join months using (period)
left join stratum_weights as own on (own.period, own.tier, own.audit) = (seen.period, stratum, seen.audit);

insert into store.balances by name
select
    $outcome as outcome,
    period,
    fingerprint,
    coalesce({{ digest("version_id, label") }} filter (complete and label is not null), 0) as results_digest,
    count(*) as records,
    count(*) filter (state = 'positive') as positives,
    count(*) filter (state = 'negative') as negatives,
    count(*) filter (state = 'pending') as pending,
    count(*) filter (state = 'untested') as untested,
    bool_and(fair) as fair
from weighed
join fingerprints using (period)
group by all;

insert into store.evidence by name
select
    $outcome as outcome, period, day, version_id, label, weight, fair,
    hash(record_id) % 1000000::ubigint as lot,
    case when is_judged then logit end as logit
from weighed
where weight is not null;

insert into store.daily_results by name
select
    outcome, period, day,
    count(*) as results, sum(weight) as weight, sum(weight * weight) as squares, sum(weight * label) as cases
from store.evidence
where outcome = $outcome and period in (from changed) and fair and day is not null
group by all;

create or replace temp view tiered as
select
    * replace (case when is_judged then weight end as weight),
    stratum is not null and (state = 'pending' or not complete) as is_pending
from weighed
where tier is not null;
{{ tally("tiered", subgroups) }}
