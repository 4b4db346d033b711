"""The values that the rest of mrviz passes around: what to run, and what a run leaves behind."""
