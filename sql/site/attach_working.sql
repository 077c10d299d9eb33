-- Opens the working database for writing.
-- The format is the oldest that is safe against a stale log, and one that 1.x clients can open.
-- No log is written, since a command that is cut short is undone whole, from a copy. So nothing
-- is stored until a checkpoint, and DuckDB makes none by itself. Row groups are small, because a
-- scan takes one thread for each, and a checkpoint writes a table's last one again.
attach $path as {{ name }} (storage_version 'v1.4.0', recovery_mode 'no_wal_writes', row_group_size 16384);
use {{ name }};
pragma disable_checkpoint_on_shutdown;
set checkpoint_threshold = '1000 TB';
set enable_progress_bar = false;
