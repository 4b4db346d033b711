"""A lesson, and how it is read from its file. docs/lessons.md describes the format."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

from mrviz import runners
from mrviz.inputs.upload import Upload
from mrviz.model import options
from mrviz.model.limits import APP
from mrviz.model.scenario import Settings
from mrviz.model.trace import Trace
from mrviz.teach.facts import FAILS, fact, fill
from mrviz.teach.fields import Fields
from mrviz.views.failures import describe_failure
from mrviz.views.steps import STEPS
from mrviz.views.view import View, start_view

FORMAT = 1
START = "start"  # a stop before the first step: only the bytes and the cuts are shown
CONTROLS = ("version", "splits", *(n for n in options.BY_NAME if not n.startswith("split-")))
Needs = tuple[tuple[str, str], ...]
_BOUND = re.compile(r"at (most|least) (\d+)")


@dataclass(frozen=True)
class Choice:
    text: str
    why: str
    right: bool


@dataclass(frozen=True)
class Goal:
    text: str
    controls: list[str]
    needs: Needs  # each fact, and its value or "at most N" or "at least N"
    solution: View
    done: str  # its {facts} are filled in from the run that reached the goal

    def is_met(self, trace: Trace) -> bool:
        return praise(trace, self.needs, self.done) is not None


def praise(trace: Trace, needs: Needs, done: str) -> str | None:
    """A goal's closing text, if this run reaches the goal."""
    is_met = all(_meets(fact(trace, name), wanted) for name, wanted in needs)
    return fill(done, trace) if is_met else None


def _meets(value: str, wanted: str) -> bool:
    if not (bound := _BOUND.fullmatch(wanted)):
        return value == wanted
    number, limit = int(value) if value.isdecimal() else None, int(bound[2])
    return number is not None and (number <= limit if bound[1] == "most" else number >= limit)


@dataclass(frozen=True)
class Part:
    intro: str
    view: View
    versions: Mapping[str, View]  # of the job, by title
    stop: str
    reveal: str
    ask: str
    choices: list[Choice]
    explain: str
    goal: Goal


@dataclass(frozen=True)
class Lesson:
    name: str
    title: str
    about: str
    parts: list[Part]


def with_job_of(view: View, version: View) -> View:
    return replace(view, job=version.job, sample=version.sample, code=version.code)


def lesson_name(file: str) -> str:
    return re.sub(r"^\d+[-_ ]", "", file.rpartition(".")[0])


def read_lesson(file: str, data: bytes, code_type: type[str] = str) -> Lesson:
    """Reading a lesson also runs it, so a question with no right answer is found at once.

    Its code runs in the sandbox, unless `code_type` is ShippedCode.
    """
    top = Fields.parse(file, data)
    if top.get("format", int) != FORMAT:
        raise top.fault("format", f"This mrviz reads format {FORMAT}.")
    top.only("format", "title", "about", "run", "part")
    shared = top.get("run", dict, {})
    if shared:
        _run(top.child("run"))
    parts = [_part(part, shared, code_type) for part in top.children("part", 1)]
    return Lesson(lesson_name(file), top.get("title", str), top.get("about", str, ""), parts)


def _part(part: Fields, shared: dict[str, object], code_type: type[str]) -> Part:
    def typed(view: View) -> View:
        return view if view.code is None else replace(view, code=code_type(view.code))

    part.only("intro", "show", "run", "version", "question", "goal")
    run = Fields(shared | part.get("run", dict, {}), part.file, f"{part.path}run.")
    view = replace(typed(_run(run)), show=part.get("show", str, "") or None)
    if view.show not in (None, "figure", "code"):
        raise part.fault("show", "Use one of: figure, code.")
    versions = {v.get("title", str): typed(_version(v, view)) for v in part.children("version", 0)}
    view = with_job_of(view, next(iter(versions.values()), view))
    with part.blaming("run"):
        trace = runners.run(view.scenario, APP)
    if trace.failure and trace.failure.stage == "load":
        raise run.fault("code", describe_failure(trace.failure))

    question = part.child("question")
    question.only("stop", "reveal", "ask", "fact", "choices", "explain")
    stop, reveal = _step(question, "stop", START), _step(question, "reveal")
    if stop != START and list(STEPS).index(reveal) < list(STEPS).index(stop):
        raise question.fault("reveal", "It must not come before stop.")
    return Part(
        _filled(part, "intro", trace),
        view,
        versions,
        stop,
        reveal,
        _filled(question, "ask", trace),
        _choices(question, trace),
        _filled(question, "explain", trace),
        _goal(part.child("goal"), view, versions, trace),
    )


def _filled(fields: Fields, name: str, trace: Trace, default: str | None = None) -> str:
    text = " ".join(fields.get(name, str, default).split())
    with fields.blaming(name):
        return fill(text, trace)


def _step(question: Fields, name: str, *also: str) -> str:
    step, known = question.get(name, str), (*also, *STEPS)
    if step not in known:
        raise question.fault(name, f"Use one of: {', '.join(known)}.")
    return step


def _run(run: Fields) -> View:
    run.only("job", "sample", "code", "input", "files", "settings")
    job, sample = run.get("job", str, "word-count"), run.get("sample", str, "")
    with run.blaming("job"):
        view = start_view(job, sample)
    files = {"input.txt": run.get("input", str)} if "input" in run.table else {}
    if "files" in run.table:
        files |= {name: run.child("files").get(name, str) for name in run.get("files", dict)}
    if files:  # as on the command line, one's own input starts from Hadoop's defaults
        uploads = tuple(Upload(name, text.encode()) for name, text in files.items())
        view = replace(view, uploads=uploads, settings=Settings())
    given = run.get("settings", dict, {})
    with run.blaming("settings"):
        view = view.with_settings(given)
    return replace(view, code=run.get("code", str, "") or None)


def _version(version: Fields, view: View) -> View:
    version.only("title", "job", "replace", "with", "add")
    if job := version.get("job", str, ""):
        with version.blaming("job"):
            view = with_job_of(view, start_view(job))
    source = view.program.source
    if old := version.get("replace", str, ""):
        if old not in source:
            raise version.fault("replace", "The job does not hold this text.")
        source = source.replace(old, version.get("with", str))
    if added := version.get("add", str, ""):
        source = f"{source.rstrip()}\n\n\n{added}"
    return view if source == view.program.source else replace(view, code=source)


def _choices(question: Fields, trace: Trace) -> list[Choice]:
    asked = question.get("fact", str)
    with question.blaming("fact"):
        answer = fact(trace, asked)
    choices = []
    for choice in question.children("choices", 2):
        choice.only("value", "text", "why")
        value = choice.table.get("value")
        value = str(value) if type(value) is int else choice.get("value", str)
        text = _filled(choice, "text", trace, "The job fails" if value == FAILS else value)
        why = _filled(choice, "why", trace, "" if value == answer else None)
        choices.append(Choice(text, why, value == answer))
    if sum(choice.right for choice in choices) != 1:
        raise question.fault("choices", f"Exactly one must have the run's value, {answer!r}.")
    return choices


def _goal(fields: Fields, view: View, versions: Mapping[str, View], opening: Trace) -> Goal:
    fields.only("text", "controls", "needs", "solution", "done")
    controls = fields.texts("controls")
    known = [name for name in CONTROLS if versions or name != "version"]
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
        solved = runners.run(solution.scenario, APP)

    needs = tuple((name, str(value)) for name, value in fields.get("needs", dict).items())
    _filled(fields, "done", solved)
    done = " ".join(fields.get("done", str).split())
    goal = Goal(_filled(fields, "text", opening), controls, needs, solution, done)
    with fields.blaming("needs"):
        got = {name: fact(solved, name) for name, _ in needs}
    if goal.is_met(opening):
        raise fields.fault("needs", "The goal is met before anything is changed.")
    if not goal.is_met(solved):
        raise fields.fault("solution", f"It does not reach the goal. It gives {got}.")
    return goal
