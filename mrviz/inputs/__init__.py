"""Turns a user's files into the lines that a job reads."""
