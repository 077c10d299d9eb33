"""What is done to features and records before a fit."""
