-- Closing would hide a checkpoint that failed.
checkpoint
