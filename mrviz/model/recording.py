"""A recording: what the job's own code did in one call, step by step."""

from typing import Literal, NamedTuple

MOST_STEPS = 1000
MOST_VARIABLES = 24  # in one step
MOST_VALUES = 1000  # of those that a call reads, and of the pairs that it writes

# "cut": the call went on past MOST_STEPS. "cut-then-failed": it then failed, in the last step.
# "differs": this time the task did not do what it did in the run, so there are no steps.
Ending = Literal["whole", "cut", "cut-then-failed", "differs"]


class Variable(NamedTuple):
    name: str
    text: str  # its value, as Python shows it
    is_changed: bool = False  # by this step
    was: str = ""  # the value before that change; empty for a new variable


class Step(NamedTuple):
    """One statement, and how things stood once it had run."""

    line: int
    last_line: int  # of the statement
    function: str  # empty for the top level of a script
    # "start": the function is entered. "return": the line goes on after a function that it called.
    kind: Literal["start", "line", "return"]
    variables: list[Variable]
    read: int  # how many values, or lines of a script's input, have been read since the first step
    written: int  # how many pairs have been written since the first step
    printed: str  # by this step


class Recording(NamedTuple):
    steps: list[Step]
    values: list[str]  # the first that the call is given, as text
    value_count: int  # how many it is given
    writes: list[str]  # the first pairs that it wrote, as text
    written_before: int  # how many pairs its task, or its segment, wrote before the first step
    ending: Ending


DIFFERS = Recording([], [], 0, [], 0, "differs")
