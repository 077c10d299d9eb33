"""What each command does, other than running a night."""
