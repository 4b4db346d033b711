"""The built-in jobs, each in the format that a student writes. catalog.py reads them."""
