select name, kind, left_out, unit from store.found_columns order by position
