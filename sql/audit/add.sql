-- Adds one decision to the audit log.
insert into store.audit_log
select coalesce(max(entry_id), 0) + 1, $logged_at, $system_user, $sudo_user, $action, $subject, $reason, $automatic
from store.audit_log
