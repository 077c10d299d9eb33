set memory_limit = $memory_limit;
set temp_directory = $spill;
{% if threads %}
set threads = $threads;
{% endif %}
