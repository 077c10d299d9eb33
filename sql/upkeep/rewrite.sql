-- Copies the working database to $path, without the deleted values in its free space.
-- Neither file stays attached.
update store.site set must_rewrite = false, first_snapshot = $first_snapshot;
{% with name = "rewritten" %}{% include "site/attach_working.sql" %}{% endwith %}

copy from database working to rewritten;
checkpoint rewritten;
use memory;
detach rewritten;
detach working;
