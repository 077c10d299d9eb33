-- Brings `store.spells` up to date with `listed`, if a night is being published. What changes
-- between nights waits for the next, so that each night's list stays as it was published.
create or replace temp table tonight as
select run_id
from runs
where run_id = (select max(run_id) from runs where status in ('done', 'partial'))
    and run_id not in (select run_id from store.listed_runs);

update store.spells set left_run_id = tonight.run_id
from tonight
where left_run_id is null
    and not exists (from listed where listed.outcome = spells.outcome and listed.record_id = spells.record_id);

update store.spells set tier = listed.tier, audit = listed.audit
from listed, tonight
where left_run_id is null and listed.outcome = spells.outcome and listed.record_id = spells.record_id
    and (listed.tier <> spells.tier or listed.audit <> spells.audit);

insert into store.spells by name
select outcome, record_id, tier, audit, run_id as first_run_id
from listed
anti join (from store.spells where left_run_id is null) using (outcome, record_id)
cross join tonight
order by outcome, version_id;

insert into store.listed_runs
select run_id, (select max(score_id) from scores), (select max(load_id) from store.loads) from tonight;
