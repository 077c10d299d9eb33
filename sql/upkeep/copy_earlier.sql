-- Copies a database into a new file with today's storage options, where it can be migrated.
attach $earlier as earlier (read_only);
{% with name = "working" %}{% include "site/attach_working.sql" %}{% endwith %}

copy from database earlier to working;
