"""The `mrviz` command. Exit status: 0 for success, 1 if the job fails, 2 for a wrong call."""

from mrviz.cli.commands import main

__all__ = ["main"]
