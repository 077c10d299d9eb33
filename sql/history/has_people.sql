-- Returns whether the site has a column that names the person.
select exists (from input_columns where role = 'person')
