select current_database(), current_setting('threads')
