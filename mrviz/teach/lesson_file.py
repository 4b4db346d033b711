"""Reads a lesson from its file. docs/lessons.md describes the format."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from mrviz import runners
from mrviz.inputs.upload import Upload
from mrviz.model import cluster as machines
from mrviz.model import options
from mrviz.model.cluster import Cluster
from mrviz.model.limits import APP, Refusal, TransientError
from mrviz.model.scenario import Settings
from mrviz.model.trace import Trace
from mrviz.teach.facts import FAILS, about_absent_keys, fact, fill
from mrviz.teach.fields import Fields
from mrviz.teach.lesson import START, Choice, Goal, Lesson, Part, can_meet, with_job_of
from mrviz.teach.versions import read_version
from mrviz.views.failures import describe_failure
from mrviz.views.steps import STEPS
from mrviz.views.view import LAST_STEP, View, start_view

FORMAT = 1
CONTROLS = ("version", "splits", *(n for n in options.BY_NAME if not n.startswith("split-")))
# The kinds of failure, and the errors of Python, that come from a misspelt or missing name.
_TYPO_KINDS = ("signature", "not-in-a-task", "not-in-a-driver", "no-side")
_WRONG_NAME = re.compile(r"\b(Name|Attribute|UnboundLocal|ModuleNotFound|Import)Error: ")


class Run(NamedTuple):
    """A finished run, from which facts can be read."""

    trace: Trace
    cluster: Cluster | None

    @staticmethod
    def of(view: View) -> "Run":
        return Run(runners.run(view.scenario, APP), view.cluster)

    def fact(self, asked: str) -> str:
        return fact(self.trace, asked, self.cluster)


def lesson_name(file: str) -> str:
    """Return a file's name without its leading number and its extension."""
    return re.sub(r"^\d+[-_ ]", "", file.rpartition(".")[0])


def read_lesson(file: str, data: bytes, code_type: type[str] = str) -> Lesson:
    """Read a lesson and run it, so that a mistake such as a wrong answer is found at once.

    Its code runs in the sandbox, unless `code_type` is ShippedCode.
    """
    top = Fields.parse(file, data)
    if top.get("format", int) != FORMAT:
        raise top.fault("format", f"This mrviz reads format {FORMAT}.")
    top.only("format", "title", "about", "unit", "exercises", "run", "part")
    shared = Fields(top.get("run", dict, {}), file, "run.")
    _read_run(shared)
    parts = [_part(part, shared, code_type) for part in top.children("part", 1)]
    title, about = top.get("title", str), top.get("about", str, "")
    unit, exercises = top.get("unit", str, ""), top.texts("exercises")
    return Lesson(lesson_name(file), title, about, parts, unit, exercises, top.warnings)


def _part(part: Fields, shared: Fields, code_type: type[str]) -> Part:
    def with_code_type(view: View) -> View:
        return view if view.code is None else replace(view, code=code_type(view.code))

    part.only("intro", "show", "run", "version", "question", "goal")
    run_fields = part.child_over("run", shared)
    view, show = with_code_type(_read_run(run_fields)), part.get("show", str, "") or None
    if show not in (None, "figure", "code"):
        raise part.fault("show", "Use one of: figure, code.")
    view = replace(view, show=show or ("cluster" if view.cluster else None))
    question = part.child("question")
    versions = {title: with_code_type(one) for title, one in _versions(part, view).items()}
    # The table and the field to name if the job fails.
    culprit = run_fields, "code" if view.code else "input" if "input" in run_fields.table else "job"
    first = next(iter(versions.values()), view)
    if first.program.source != view.program.source:
        version = part.children("version", 0)[0]
        culprit = version, _changing_field(version)
    view = with_job_of(view, first)
    with part.blaming("run"):
        trace, _ = run = Run.of(view)
    if trace.failure and (trace.failure.stage == "load" or not _asks_about_failing(question)):
        raise culprit[0].fault(culprit[1], describe_failure(trace.failure))
    versions = _without_typos(part, versions)

    question.only("round", "time", "stop", "reveal", "ask", "fact", "choices", "explain")
    if "round" in question.table:
        if not 0 < (number := question.get("round", int)) <= len(trace.rounds):
            raise question.fault("round", f"The run has {len(trace.rounds)} rounds.")
        view = replace(view, round=number - 1)
    if "time" in question.table and not view.cluster:
        raise question.fault("time", "It is about a cluster, so give machines in the settings.")
    if view.cluster:
        view = replace(view, time=max(0, question.get("time", int, 0)))
    usual = LAST_STEP if view.cluster else None
    stop, reveal = _step(question, "stop", usual, START), _step(question, "reveal", usual)
    if stop != START and list(STEPS).index(reveal) < list(STEPS).index(stop):
        raise question.fault("reveal", "It must not come before stop.")
    return Part(
        _intro(part, run),
        view,
        versions,
        stop,
        reveal,
        _filled(question, "ask", run),
        _choices(question, run),
        _filled(question, "explain", run),
        _goal(part.child("goal"), view, versions, run),
    )


def _intro(part: Fields, run: Run) -> list[str]:
    """Read the intro's steps. One text is one step."""
    is_list = isinstance(part.table.get("intro"), list)
    steps = part.texts("intro") if is_list else [part.get("intro", str)]
    return [_with_facts(step, part, "intro", run) for step in steps]


def _filled(fields: Fields, name: str, run: Run, default: str | None = None) -> str:
    """Read a text field, and replace each {fact} in it by its value."""
    return _with_facts(fields.get(name, str, default), fields, name, run)


def _with_facts(text: str, fields: Fields, name: str, run: Run) -> str:
    text = " ".join(text.split())
    with fields.blaming(name):
        filled = fill(text, *run)
    for asked in about_absent_keys(text, run.trace):
        fields.warn(name, f"{{{asked}}} is nothing in this run, which has no such key or no hash.")
    return filled


def _asks_about_failing(question: Fields) -> bool:
    values = (choice.table.get("value") for choice in question.children("choices", 2))
    return question.table.get("fact") == "error" or FAILS in values


def _step(question: Fields, name: str, usual: str | None, *also: str) -> str:
    step, known = question.get(name, str, usual), (*also, *STEPS)
    if step not in known:
        raise question.fault(name, f"Use one of: {', '.join(known)}.")
    return step


def _read_run(run: Fields) -> View:
    """Read a `run` table: the job, its input and its settings."""
    run.only("job", "sample", "code", "input", "files", "side", "settings")
    job, sample = run.get("job", str, "word-count"), run.get("sample", str, "")
    with run.blaming("job"):
        start_view(job)
    with run.blaming("sample"):
        view = start_view(job, sample)
    files = {"input.txt": run.get("input", str)} if "input" in run.table else {}
    if "files" in run.table:
        files |= {name: run.child("files").get(name, str) for name in run.get("files", dict)}
    if files:  # as on the command line, one's own input starts from Hadoop's defaults
        uploads = tuple(Upload(name, text.encode()) for name, text in files.items())
        view = replace(view, uploads=uploads, settings=Settings())
    if "side" in run.table:
        side = {name: run.child("side").get(name, str) for name in run.get("side", dict)}
        view = replace(view, side=tuple(Upload(name, text.encode()) for name, text in side.items()))
    given = run.get("settings", dict, {})
    with run.blaming("settings"):
        view = view.with_settings(given)
    return replace(view, code=run.get("code", str, "") or None)


def _versions(part: Fields, view: View) -> dict[str, View]:
    versions: dict[str, View] = {}
    for version in part.children("version", 0):
        if (title := version.get("title", str)) in versions:
            version.warn("title", "An earlier version has this title, and is lost.")
        versions[title] = read_version(version, view)
    return versions


def _without_typos(part: Fields, versions: Mapping[str, View]) -> dict[str, View]:
    """Run each version after the first, and leave out with a warning any that has a typo.

    A version may fail in other ways, because a lesson can teach with a job that fails.
    """
    goal, sound = part.child("goal"), dict(versions)
    needs = goal.get("needs", dict)
    fields = {one.get("title", str): one for one in part.children("version", 0)}
    is_about_failing = "error" in needs or FAILS in needs.values()
    for title in [] if is_about_failing else list(versions)[1:]:
        if typo := _typo_in(versions[title]):
            name = _changing_field(fields[title])
            if goal.get("solution", dict).get("version") == title:
                raise fields[title].fault(name, typo)
            fields[title].warn(name, f"{typo} This version is left out until that is fixed.")
            del sound[title]
    return sound


def _typo_in(view: View) -> str:
    """Describe the job's failure, if the job does not load or uses a name that does not exist."""
    try:
        failure = Run.of(view).trace.failure
    except TransientError:
        raise
    except Refusal:  # this version may need other settings than the part starts with
        return ""
    if not failure:
        return ""
    has_wrong_name = any(_WRONG_NAME.search(text) for text in failure.facts.values())
    is_typo = failure.stage == "load" or failure.kind in _TYPO_KINDS or has_wrong_name
    return describe_failure(failure) if is_typo else ""


def _changing_field(version: Fields) -> str:
    """Name the field with which a version changes the job."""
    return next((name for name in ("with", "add", "code") if name in version.table), "job")


def _choices(question: Fields, run: Run) -> list[Choice]:
    asked = question.get("fact", str)
    with question.blaming("fact"):
        answer = run.fact(asked)
    given, choices = question.children("choices", 2), []
    values = list(map(_value, given))
    if values.count(answer) != 1:
        raise question.fault("choices", f"Exactly one must have the run's value, {answer!r}.")
    for choice, value in zip(given, values):
        text = _filled(choice, "text", run, "The job fails" if value == FAILS else value)
        why = _filled(choice, "why", run, "" if value == answer else None)
        choices.append(Choice(text, why, value == answer))
    return choices


def _value(choice: Fields) -> str:
    choice.only("value", "text", "why")
    value = choice.table.get("value")
    return str(value) if type(value) is int else choice.get("value", str)


def _goal(fields: Fields, view: View, versions: Mapping[str, View], opening: Run) -> Goal:
    """Read a goal, and check that its solution reaches it and the opening run does not."""
    fields.only("text", "controls", "needs", "solution", "done")
    controls = fields.texts("controls")
    known = [name for name in CONTROLS if versions or name != "version"]
    known += machines.BY_NAME if view.cluster else ()
    if not controls or not set(controls) <= set(known) or len(set(controls)) < len(controls):
        raise fields.fault("controls", f"Choose, once each, from: {', '.join(known)}.")
    changes = dict(fields.get("solution", dict))
    if not {"splits" if name.startswith("split-") else name for name in changes} <= set(controls):
        raise fields.fault("solution", "It may change only what the controls can.")
    title = str(changes.pop("version", ""))
    if title and title not in versions:
        raise fields.fault("solution", f"There is no version {title!r}.")
    with fields.blaming("solution"):
        solution = with_job_of(view, versions.get(title, view)).with_settings(changes)
        solved = Run.of(solution)

    needs = tuple((name, str(value)) for name, value in fields.get("needs", dict).items())
    _filled(fields, "done", solved)
    done = " ".join(fields.get("done", str).split())
    goal = Goal(_filled(fields, "text", opening), controls, needs, solution, done)
    with fields.blaming("needs"):
        got = {name: solved.fact(name) for name, _ in needs}
    for name, wanted in needs:
        if not can_meet(got[name], wanted):
            forms = 'a number, "at least N" or "at most N"'
            raise fields.fault("needs", f"For {name}, write {forms}, and not {wanted!r}.")
    if goal.is_met(*opening):
        raise fields.fault("needs", "The goal is met before anything is changed.")
    if not goal.is_met(*solved):
        if solved.trace.failure:
            raise fields.fault("solution", describe_failure(solved.trace.failure))
        raise fields.fault("solution", f"It does not reach the goal. It gives {got}.")
    return goal
