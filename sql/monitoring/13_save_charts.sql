-- Reads the CUSUM charts and the features' shifts that the detectors found, and stores them for the views.
delete from cusum where outcome = $outcome;
insert into cusum by name select $outcome as outcome, * from charts;

insert into store.drifted
select feature, period
from store.feature_months
join shifts using (feature)
where period >= date_trunc('month', onset)
except
select feature, period from store.drifted;
