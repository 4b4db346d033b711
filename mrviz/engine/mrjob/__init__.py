"""Runs a class that is written for the mrjob library, which need not be installed.

library.py holds what such a job imports. steps.py plans a round for each of its steps, and calls.py
makes its methods into the functions that the engine's stages call.
"""
