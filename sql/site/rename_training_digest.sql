-- Models that follow the settings go on doing so, though their digest is now computed another way.
update models set training_digest = $new where training_digest = $old
