select column_name from (describe {{ versions }})
