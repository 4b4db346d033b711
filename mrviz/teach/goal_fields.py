"""Reads a part's goal, and checks that its solution reaches it and its start does not."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import partial
from textwrap import dedent
from typing import Any, NamedTuple

from mrviz import runners
from mrviz.cluster.scale import VALUES, Scale
from mrviz.model import cluster as machines
from mrviz.model import options
from mrviz.model.cluster import Cluster
from mrviz.model.limits import APP
from mrviz.model.trace import Trace
from mrviz.teach.blank import MOST_CHARACTERS, Blank
from mrviz.teach.facts import Facts, fact
from mrviz.teach.fields import Fields
from mrviz.teach.lesson import (
    Goal,
    Needs,
    ScaleGoal,
    TypedGoal,
    are_met,
    can_meet,
    typed_closing_text,
    with_job_of,
)
from mrviz.teach.right_answer import RightAnswer
from mrviz.teach.text_fields import read_text, reflowed
from mrviz.views.cluster.scale import scale_fact
from mrviz.views.failures import describe_failure
from mrviz.views.view import View

CONTROLS = ("version", "splits", *(n for n in options.BY_NAME if not n.startswith("split-")))
_FIELDS = "text", "controls", "needs", "solution", "done"


class Run(NamedTuple):
    """A finished run, from which facts can be read."""

    trace: Trace
    cluster: Cluster | None

    @staticmethod
    def of(view: View) -> "Run":
        return Run(runners.run(view.scenario, APP), view.cluster)

    def fact(self, asked: str) -> str:
        return fact(self.trace, asked, self.cluster)


def read_goal(
    fields: Fields, view: View, versions: Mapping[str, View], opening: Run, code_type: type[str]
) -> Goal | TypedGoal:
    """Read the goal of a part whose run is `view`. With a `blank`, it is a typed goal."""
    if "blank" in fields.table:
        return _typed_goal(fields, view, opening, code_type)
    fields.only(*_FIELDS, "blank")
    known = [name for name in CONTROLS if versions or name != "version"]
    known += machines.BY_NAME if view.cluster else ()
    known += dict.fromkeys(name for one in (view, *versions.values()) for name in one.constants)
    controls, changes = _controls(fields, known)
    title = str(changes.pop("version", ""))
    if title and title not in versions:
        raise fields.fault("solution", f"There is no version {title!r}.")
    with fields.blaming("solution"):
        solution = with_job_of(view, versions.get(title, view)).with_settings(changes)
        solved = Run.of(solution)
    failure = describe_failure(solved.trace.failure) if solved.trace.failure else ""
    done, text = _done(fields, solved.fact), read_text(fields, "text", opening.fact)
    return Goal(text, controls, _needs(fields, opening.fact, solved.fact, failure), solution, done)


def read_scale_goal(fields: Fields, scale: Scale) -> ScaleGoal:
    fields.only(*_FIELDS)
    controls, changes = _controls(fields, [name for name in VALUES if getattr(scale, name)])
    with fields.blaming("solution"):
        solution = scale.with_values(changes)
    opening, solved = partial(scale_fact, scale), partial(scale_fact, solution)
    text, needs = read_text(fields, "text", opening), _needs(fields, opening, solved)
    return ScaleGoal(text, controls, needs, solution, _done(fields, solved))


def _typed_goal(fields: Fields, view: View, asked_about: Run, code_type: type[str]) -> TypedGoal:
    fields.only("text", "blank", "start", "hint", "solution", "done")
    piece, given = fields.get("blank", str), fields.child("solution")
    given.only("code")
    with fields.blaming("blank"):
        blank = Blank.cut_from(view.program.source, piece)
    start, solved = _typed(fields, "start", ""), _typed(given, "code")
    opening, solution = (replace(view, code=code_type(blank.filled(t))) for t in (start, solved))
    with fields.blaming("solution"):
        run = Run.of(solution)
    if run.trace.failure:
        raise fields.fault("solution", describe_failure(run.trace.failure))
    wanted = RightAnswer.of(run.trace, None, None)
    with fields.blaming("start"):
        is_met_at_once = typed_closing_text(Run.of(opening).trace, wanted, "") is not None
    if is_met_at_once:
        raise fields.fault("solution", "The job writes the same lines before anything is typed.")
    text, done = read_text(fields, "text", asked_about.fact), _done(fields, run.fact)
    hint = read_text(fields, "hint", asked_about.fact, "")
    return TypedGoal(text, blank, start, opening, hint, solved, solution, wanted, done)


def _typed(fields: Fields, name: str, default: str | None = None) -> str:
    """Read a text that stands in the blank."""
    if len(text := dedent(fields.get(name, str, default)).strip("\n")) > MOST_CHARACTERS:
        raise fields.fault(name, f"A blank holds at most {MOST_CHARACTERS:,} characters.")
    return text


def _controls(fields: Fields, known: Collection[str]) -> tuple[list[str], dict[str, Any]]:
    """Read what the student may change, and what the solution changes."""
    controls = fields.texts("controls")
    if not controls or not set(controls) <= set(known) or len(set(controls)) < len(controls):
        raise fields.fault("controls", f"Choose, once each, from: {', '.join(known)}.")
    changes = dict(fields.get("solution", dict))
    if not {"splits" if name.startswith("split-") else name for name in changes} <= set(controls):
        raise fields.fault("solution", "It may change only what the controls can.")
    return controls, changes


def _needs(fields: Fields, opening: Facts, solved: Facts, failure: str = "") -> Needs:
    """Read the facts that must hold. `failure` says why the solution's run failed, if it did."""
    needs = tuple((name, str(value)) for name, value in fields.get("needs", dict).items())
    with fields.blaming("needs"):
        got = {name: solved(name) for name, _ in needs}
    for name, wanted in needs:
        if not can_meet(got[name], wanted):
            forms = 'a number, "at least N" or "at most N"'
            raise fields.fault("needs", f"For {name}, write {forms}, and not {wanted!r}.")
    if are_met(needs, opening):
        raise fields.fault("needs", "The goal is met before anything is changed.")
    if not are_met(needs, solved):
        raise fields.fault("solution", failure or f"It does not reach the goal. It gives {got}.")
    return needs


def _done(fields: Fields, solved: Facts) -> str:
    """Read the closing text, and check its facts. They are filled in from the student's run."""
    read_text(fields, "done", solved)
    return reflowed(fields.get("done", str))
