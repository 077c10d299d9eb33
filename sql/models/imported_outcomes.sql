-- The outcomes that started from another centre's model, and so may have no column of results yet.
select outcome from models where change = 'imported'
