-- Per column, how many values the sample has, and how many of them lie far from the usual ones.
select
    {% for column, lowest, highest in limits %}
    {% set value = column.field.stored | identifier %}
    (
        count({{ value }}),
        count(*) filter ({{ value }} not between {{ lowest | literal }} and {{ highest | literal }}),
        median({{ value }}) filter ({{ value }} not between {{ lowest | literal }} and {{ highest | literal }})
    ),
    {% endfor %}
from sampled
