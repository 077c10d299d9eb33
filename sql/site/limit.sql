-- Applies [resources] to DuckDB. Work that does not fit in memory spills to $spill.
set memory_limit = $memory_limit;
set temp_directory = $spill;
{% if threads %}
set threads = $threads;
{% endif %}
