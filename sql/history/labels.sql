-- Returns what people call each column, and a number's unit.
select column_name, coalesce(label, column_name) as label, if(kind = 'number', unit, null) as unit
from input_columns
