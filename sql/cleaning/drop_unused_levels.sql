{% include "loads/drop_unused_levels.sql" %}
