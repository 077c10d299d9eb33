-- The decisions that were taken about the site, by people or by a night.
create or replace view audit_log as
select entry_id, logged_at, system_user, sudo_user, action, subject, reason, automatic
from store.audit_log
order by entry_id;
comment on view audit_log is 'One row per decision about a model, an alert, a load, a person or the settings.';
comment on column audit_log.entry_id is 'Numbers the entries in their order.';
comment on column audit_log.logged_at is 'The time by the machine''s clock.';
comment on column audit_log.system_user is 'The account that ran the command.';
comment on column audit_log.sudo_user is 'The account that it was run from with sudo, as the environment says.';
comment on column audit_log.action is 'promotion, rollback, release, withdrawal, acknowledgement, void, accept, erasure or settings.';
comment on column audit_log.subject is 'The model, alert or load, or the names of the settings that changed.';
comment on column audit_log.reason is 'Why, if that was said.';
comment on column audit_log.automatic is 'Whether riskward decided it, and no person.';
