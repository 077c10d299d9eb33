-- Starts a transaction that is limited in time and, for a source, may change nothing.
{% if dialect == "postgresql" %}
set transaction {{ "read write" if writing else "read only" }};
set local statement_timeout = '{{ seconds }}s';
set local datestyle = 'ISO';
set local extra_float_digits = 3;
{% elif dialect == "mysql" %}
set session innodb_lock_wait_timeout = {{ seconds }} /*M!, max_statement_time = {{ seconds }} */;
{% if writing %}
-- Or text that is too long would be cut in silence.
set session sql_mode = 'STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION';
{% else %}
start transaction read only;
{% endif %}
{% elif writing %}
-- Or a forgotten person would stay in the file's free pages.
pragma secure_delete = on;
begin immediate;
{% else %}
begin;
{% endif %}
