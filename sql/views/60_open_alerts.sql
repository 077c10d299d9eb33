-- Reads `alerts`, and shows those that still need someone's attention.
create or replace view open_alerts as
select * replace (severity_now as severity) from alerts where state = 'open';
comment on view open_alerts is 'One row per alert that has neither cleared nor been acknowledged, at its severity of today.';
comment on column open_alerts.branch is 'The branch that it is about. NULL is the whole site.';
comment on column open_alerts.state is 'Always open.';
