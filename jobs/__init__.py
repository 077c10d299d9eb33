"""The night, the study and the scheduler: short functions that call the rest in order."""
