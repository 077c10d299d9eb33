-- Reads `month_records`. Returns the tested and the untested by risk, from which the cases among the untested
-- are estimated.
{% from "monitoring/stage_macros.sql" import untested_bands %}
{{ untested_bands("(from month_records where complete)", "1") }}
