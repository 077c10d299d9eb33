select
    {% for name in features %}
    quantile_cont({{ name | identifier }}, [{{ lower | literal }}, {{ upper | literal }}]),
    {% endfor %}
from numbers
