"""See a MapReduce job run, step by step, as Hadoop runs it."""

from mrviz.api import Result, run
from mrviz.model.limits import Refusal

__all__ = ["Refusal", "Result", "run"]
