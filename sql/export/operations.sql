{# An operation of `eligible`, spelled so that every engine gives what DuckDB gives.
   :a and :b stand for its operands. #}
{% if operation == "measurement" %}
{# NaN and the infinities are missing, as they are in cleaning. #}
case when cast(:a as double) between -1e300 and 1e300 then cast(:a as double) end
{% elif operation == "divide" %}
{# Other engines stop at a division by zero, and PostgreSQL divides integers as integers. #}
case when (:b) = 0 then cast('Infinity' as double) * (:a) else cast(:a as double) / nullif(:b, 0) end
{% elif operation == "round" %}
{# PostgreSQL rounds a half to the even number. :b is a power of ten. #}
(sign(cast(:a as double)) * floor(abs(cast(:a as double)) * :b + 5e-1) / :b)
{% elif operation == "remainder" %}
{# PostgreSQL has none for doubles. :b is a whole number above zero. #}
((:a) - :b * sign(cast(:a as double)) * floor(abs(cast(:a as double)) / :b))
{% endif %}
