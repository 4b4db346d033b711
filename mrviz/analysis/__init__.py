"""Experiments on a job: they run it again, or ask it about keys that it did not meet."""
