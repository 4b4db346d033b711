"""Reads `--step` and `--round`, which say where an exported page opens."""

from mrviz import links
from mrviz.cli.output import tell
from mrviz.model.limits import Refusal
from mrviz.model.trace import Trace, round_of, rounds_of
from mrviz.views.steps import nearest_step, steps_of
from mrviz.views.view import LAST_STEP, View
from mrviz.views.words import plural


def read_start(flags: dict[str, str]) -> View:
    """A view with the step and the round that the flags name. They are spelled as in a link."""
    view, problems = links.from_params(flags)
    if problems:
        raise Refusal(f"--{problems[0]}")
    return view


def check_start(start: View, trace: Trace) -> None:
    """Refuse a round that the run does not have, and say so if it skips the step."""
    count = len(rounds_of(trace))
    if start.round is not None and start.round >= count and not trace.failure:
        raise Refusal(f"--round is {start.round + 1}, but this run has {plural(count, 'round')}.")
    nearest = nearest_step(steps_of(round_of(trace, start.round)), start.step).name
    if start.step not in (nearest, LAST_STEP):
        tell(f"mrviz: Note: this run has no step {start.step}, so the page opens at {nearest}.")
