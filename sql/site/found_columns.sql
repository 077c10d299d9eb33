-- What each column looked like in the first file that filled it, in the order of `InferredColumn`.
select name, kind, left_out, unit, missing, levels, digits, specimen, accepted, question, per_person, age_from
from store.found_columns
order by position
