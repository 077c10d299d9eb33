-- Returns the outcomes, each of which has a section of the report.
select column_name from input_columns where role = 'outcome'
