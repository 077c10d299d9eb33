-- Per column, how many values of the sample lie far from the usual ones.
select position, count(*), median(value)
from sampled_values
join limits using (position)
where value not between lowest and highest
group by position
order by position
