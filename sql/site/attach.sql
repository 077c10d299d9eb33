-- Opens a warehouse file read-only, and bars queries from every other file.
attach $path as warehouse (read_only);
use warehouse;
set enable_progress_bar = false;
set enable_external_access = false;
set lock_configuration = true;
