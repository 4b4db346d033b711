"""Reads a lesson from its file. docs/lessons.md describes the format."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from mrviz.cluster.scale import Scale
from mrviz.inputs.upload import Upload
from mrviz.model.limits import Refusal, TransientError
from mrviz.model.scenario import Settings
from mrviz.teach.facts import FAILS
from mrviz.teach.fields import Fields
from mrviz.teach.goal_fields import Run, read_goal, read_scale_goal
from mrviz.teach.lesson import START, Lesson, Part, ScalePart, with_job_of
from mrviz.teach.text_fields import read_intro, read_question
from mrviz.teach.versions import read_version
from mrviz.views.cluster.scale import scale_fact
from mrviz.views.cluster.tables import TABLES
from mrviz.views.failures import describe_failure
from mrviz.views.listings import jobs_with_listings
from mrviz.views.steps import STEPS
from mrviz.views.view import LAST_STEP, SYSTEMS, View, start_view

FORMAT = 1
# The kinds of failure, and the errors of Python, that come from a misspelt or missing name.
_TYPO_KINDS = ("signature", "not-in-a-task", "not-in-a-driver", "no-side")
_WRONG_NAME = re.compile(r"\b(Name|Attribute|UnboundLocal|ModuleNotFound|Import)Error: ")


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
    parts = [
        _scale_part(part) if "scale" in part.table else _part(part, shared, code_type)
        for part in top.children("part", 1)
    ]
    title, about = top.get("title", str), top.get("about", str, "")
    unit, exercises = top.get("unit", str, ""), top.texts("exercises")
    return Lesson(lesson_name(file), title, about, parts, unit, exercises, top.warnings)


def _part(part: Fields, shared: Fields, code_type: type[str]) -> Part:
    def with_code_type(view: View) -> View:
        return view if view.code is None else replace(view, code=code_type(view.code))

    part.only("intro", "show", "beside", "watch", "run", "version", "question", "goal")
    run_fields = part.child_over("run", shared)
    view, show = with_code_type(_read_run(run_fields)), part.get("show", str, "") or None
    if show not in (None, "figure", "code"):
        raise part.fault("show", "Use one of: figure, code.")
    if (watch := part.get("watch", str, "")) and not (view.cluster and watch in TABLES):
        known = ", ".join(TABLES)
        raise part.fault("watch", f"Give machines in the settings, and one of: {known}.")
    beside = _beside(part, view)
    show = show or ("code" if beside else "cluster" if view.cluster else None)
    view = replace(view, show=show, watch=watch, beside=beside)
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
    intro, asked = read_intro(part, run.fact), read_question(question, run.fact)
    goal = read_goal(part.child("goal"), view, versions, run, code_type)
    return Part(intro, asked, goal, view, versions, stop, reveal)


def _beside(part: Fields, view: View) -> str:
    """Read the system whose listing stands beside the job's code."""
    system = part.get("beside", str, "")
    if system and system not in SYSTEMS:
        raise part.fault("beside", f"Use one of: {', '.join(SYSTEMS)}.")
    if system and (view.code or view.job not in jobs_with_listings()):
        raise part.fault(
            "beside", f"Only these jobs have listings: {', '.join(jobs_with_listings())}."
        )
    return system


def _scale_part(part: Fields) -> ScalePart:
    part.only("intro", "scale", "question", "goal")
    given = part.get("scale", dict)
    with part.blaming("scale"):
        scale = Scale().with_values(given)
    facts, question = partial(scale_fact, scale), part.child("question")
    question.only("ask", "fact", "choices", "explain")
    intro, asked = read_intro(part, facts), read_question(question, facts)
    return ScalePart(intro, asked, read_scale_goal(part.child("goal"), scale), scale)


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
    view = replace(view, code=run.get("code", str, "") or None)  # it may have constants to set
    with run.blaming("settings"):
        return view.with_settings(given)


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
    needs = goal.get("needs", dict, {})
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
