select column_name from input_columns where role = 'outcome'
