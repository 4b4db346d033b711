"""Marks a class's homework, from a platform's download to its gradebook.

Start at `whole_class.py`. `teach/marking.py` marks one job.
"""
