-- Figures describe everyone who is scored, and not only those who were tested.
alter table models add column tested_share double default 1;
comment on column models.tested_share is 'The share of the checkups of its time that had a result, leaving out those still pending.';
alter table models add column untested_differ map(varchar, varchar);
comment on column models.untested_differ is 'The features in which the untested differ from the tested, most first, and how. If there are any, its cuts, prevalence and quality are estimates for everyone.';
update models set untested_differ = map {};
comment on column models.prevalence is 'The share of positives among everyone of its time, tested or not.';

-- One over the chance that a record of this risk was tested, where doctors chose whom to test.
alter table store.evidence add column inverse_chance double default 1;

-- The parts of weight, cases and expected that are estimates for the untested.
alter table store.tallies add column untested double default 0;
alter table store.tallies add column untested_cases double default 0;
alter table store.tallies add column untested_expected double default 0;

-- The next night sums up every month again.
update store.monitored set basis = 0;
update store.balances set fingerprint = 0;
