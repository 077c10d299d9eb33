-- Parses an expression without running it. Returns the class of each of its parts, and the functions and the
-- columns that it names.
select if(path like '%.column_names', 'column', key) as what, atom ->> '$'
from json_tree(json_serialize_sql('select ' || $expression::varchar))
where what in ('class', 'function_name', 'column')
order by what, id
