-- Over the days of the last year on which the site saw anybody.
select count(*) / nullif(count(distinct checkup_date), 0)
from store.records
where checkup_date > (select max(checkup_date) from store.records) - 365
