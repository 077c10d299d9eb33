-- The quantiles of each continuous feature in the frame `numbers`, which become its clipping bounds.
select
    {% for name in features %}
    quantile_cont({{ name | identifier }}, [{{ lower | literal }}, {{ upper | literal }}]),
    {% endfor %}
from numbers
