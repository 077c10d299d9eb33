-- The name of the database that this connection reads.
select current_database()
