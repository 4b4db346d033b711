"""Builds the static site. Start at site.py."""
