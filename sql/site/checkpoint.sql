-- Writes what has been committed to the database's file.
checkpoint
