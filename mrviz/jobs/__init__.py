"""The built-in jobs, each in the format that a student writes. They are read as text."""
