"""Reads an exercise from its file. docs/exercises.md describes the format."""

import os
import tomllib
from dataclasses import replace
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import cast, get_args

from mrviz.inputs.disk import list_files, read_file, read_files
from mrviz.inputs.text import as_text_file
from mrviz.inputs.upload import Upload
from mrviz.model import options
from mrviz.model.limits import APP, MOST_SANDBOX_SECONDS, Refusal
from mrviz.model.scenario import Settings
from mrviz.teach.answer_key import PublishedExercise
from mrviz.teach.exercise import PART_NAMES, POOL, Exercise, Input, Test, mistake_in
from mrviz.teach.fields import Fields
from mrviz.teach.lesson_file import lesson_name
from mrviz.teach.marking import mark
from mrviz.teach.requirements import BUDGETS, NEEDS
from mrviz.teach.right_answer import Exact, RightAnswer

FORMAT = 1
OWN_EXERCISES = "MRVIZ_EXERCISES"  # the environment variable that names the teacher's folder
_TABLES = ("pools", "side", "settings", "budget", "points")
_TEXTS = ("title", "task", "example", "starter", "solution", "line")
_OTHERS = ("hidden", "test", "hints", "needs", "places", "exact", "seconds")
_FIELDS = ("format", *_TEXTS, *_OTHERS, *_TABLES)
_TEST_FIELDS = ("name", "input", "points", "hint", "hidden")
_MOST_POINTS = 1_000_000
_UNREADABLE = "The file that it names is missing, or cannot be read."
_SOME_TEXT = 'Give text in quotes, or a file beside this one, as in { file = "data.txt" }.'

published: dict[str, PublishedExercise] = {}  # on the site, these stand in for the teacher's files


@cache
def exercises() -> dict[str, Exercise]:
    """Return the built-in exercises by name."""
    paths = sorted((Path(__file__).parent / "exercises").glob("*.toml"))
    return {one.name: replace(one, file="") for one in map(read_exercise, paths)}


@cache
def earlier_starters() -> dict[str, str]:
    """Return the starters by which drafts of format 1 know the built-in exercises."""
    return tomllib.loads((Path(__file__).parent / "earlier" / "starters.toml").read_text("utf-8"))


def own_exercises() -> tuple[dict[str, Exercise], list[str]]:
    """Read the teacher's exercises afresh, and list the mistakes in their files."""
    if not (folder := os.environ.get(OWN_EXERCISES)):
        return dict(published), []
    return read_exercises(Path(folder))


def read_exercises(folder: Path) -> tuple[dict[str, Exercise], list[str]]:
    """Read a folder's exercises, and list the mistakes in their files."""
    found, problems = dict[str, Exercise](), []
    for path in sorted(folder.glob("[!.]*.toml")):
        try:
            exercise = read_exercise(path)
            name = path.stem if exercise.name in found else exercise.name
            found[name] = replace(exercise, name=name)
        except Refusal as refusal:
            problems.append(str(refusal))
    return found, problems if found or problems else [f"{folder.name} holds no .toml file."]


def read_exercise(path: Path, named: list[Path] | None = None) -> Exercise:
    """Read an exercise without running it. Each file that it names is added to `named`."""
    with mistake_in(path.name, "the file", "It cannot be read."):
        data = read_file(path, APP.input_bytes)
    top = Fields.parse(path.name, data)
    if top.get("format", int, FORMAT) != FORMAT:
        raise top.fault("format", f"This mrviz reads format {FORMAT}.")
    top.only(*_FIELDS)
    _refuse_misplaced_fields(top)
    texts = _Texts(path.parent, [] if named is None else named)
    side, settings = top.child_if_any("side"), top.get("settings", dict, {})
    with top.blaming("settings"):
        options.apply(Settings(), settings)
    if not set(needs := top.texts("needs")) <= NEEDS.keys():
        raise top.fault("needs", f"Choose from: {', '.join(NEEDS)}.")
    if (exact := top.table.get("exact")) not in (None, *get_args(Exact)):
        raise top.fault("exact", 'Give "order" or "parts".')
    return Exercise(
        lesson_name(path.name),
        top.get("title", str),
        top.get("task", str),
        texts.input(top, "example"),
        texts.text(top, "starter") if "starter" in top.table else "",
        texts.text(top, "solution"),
        top.get("line", str, ""),
        _pools(top),
        needs,
        {name: texts.text(side, name) for name in side.table},
        settings,
        top.whole("places", 0) if "places" in top.table else None,
        _tests(top, texts),
        _budget(top.child_if_any("budget")),
        path.name,
        _points(top),
        top.texts("hints"),
        cast(Exact | None, exact),
        top.number("seconds", 1, MOST_SANDBOX_SECONDS) if "seconds" in top.table else None,
    )


def _tests(top: Fields, texts: "_Texts") -> tuple[Test, ...]:
    """Read the inputs in `hidden`, and then each [[test]]."""
    hidden = {f"hidden {n}": one for n, one in enumerate(top.get("hidden", list, []), 1)}
    tests = [
        Test(f"Hidden input {n}", texts.input(Fields(hidden, top.file), field), field=field)
        for n, field in enumerate(hidden, 1)
    ]
    for n, one in enumerate(top.children("test", 0), 1):
        for field in one.table.keys() - _TEST_FIELDS & set(_FIELDS):
            raise _misplaced(top, field, "[test]")
        one.only(*_TEST_FIELDS)
        name = " ".join(one.get("name", str, "").split()) or f"Test {n}"
        if name in (*PART_NAMES.values(), *(test.name for test in tests)):
            raise one.fault("name", "Another part of the marking has this name.")
        points, hint = one.number("points", 0, _MOST_POINTS, 0), one.get("hint", str, "")
        given, is_hidden = texts.input(one, "input"), one.get("hidden", bool, True)
        tests.append(Test(name, given, points, hint, is_hidden, f"{one.path}input"))
    return tuple(tests)


def _points(top: Fields) -> dict[str, float]:
    points = top.child_if_any("points")
    points.only(*PART_NAMES)
    for name in ("needs", "budget"):
        if points.table.get(name) and not top.table.get(name):
            raise points.fault(name, f"The exercise has no field {name}, so nobody can earn these.")
    return {name: points.number(name, 0, _MOST_POINTS) for name in points.table}


def _refuse_misplaced_fields(top: Fields) -> None:
    """Refuse a top-level field that is below a heading, and so inside that table."""
    left_out = [name for name in _FIELDS if name not in top.table]
    line, solution = (top.table.get(name, "") for name in ("line", "solution"))
    for heading in _TABLES:
        table = top.child_if_any(heading)
        for name in table.table:
            if heading == "side":  # a file's name may be a field's, if the solution reads it
                is_own = not isinstance(solution, str) or any(
                    q + name + q in solution for q in "'\""
                )
                is_misplaced = name in left_out and not is_own
            else:  # this also finds a field that is misspelt as well
                own_names = {"pools": POOL.findall(str(line)), "points": list(PART_NAMES)}
                is_own = name in own_names.get(heading, [])
                is_misplaced = not is_own and bool(get_close_matches(name, _FIELDS, cutoff=0.9))
            if is_misplaced:
                raise _misplaced(top, name, heading)


def _misplaced(top: Fields, name: str, heading: str) -> Refusal:
    return top.fault(
        name,
        f"It stands below [{heading}], which makes it a part of that table. "
        "Move it above the first heading in square brackets.",
    )


def _pools(top: Fields) -> dict[str, list[object]]:
    pools = top.child_if_any("pools")
    for name in POOL.findall(top.get("line", str, "")):
        if name != "serial" and name not in pools.table:
            raise top.fault("line", f"There is no pool {name!r}. Give it under [pools].")
    for name in pools.table:
        if not pools.get(name, list):
            raise pools.fault(name, "Give at least one thing to draw.")
    return pools.table


def _budget(budget: Fields) -> dict[str, int]:
    budget.only(*BUDGETS)
    return {name: budget.whole(name, least=int(name == "rounds")) for name in budget.table}


class _Texts:
    """Reads fields that hold either a text or the name of a file."""

    def __init__(self, folder: Path, named: list[Path]) -> None:
        self.folder, self.named = folder, named

    def input(self, fields: Fields, name: str) -> Input:
        match fields.table.get(name):
            case str(text):
                return text
            case {"file": str(file), **rest} if not rest:
                with mistake_in(fields.file, fields.path + name, _UNREADABLE):
                    return self._read(self.folder / file)
        raise fields.fault(name, _SOME_TEXT if name in fields.table else "It is missing.")

    def _read(self, path: Path) -> tuple[Upload, ...]:
        try:
            files = list_files([path])[0]
        except OSError as error:
            raise Refusal(f"Cannot read {path}: {error.strerror}.") from None
        self.named += files.values()
        return tuple(read_files(files))

    def text(self, fields: Fields, name: str) -> str:
        if isinstance(given := self.input(fields, name), str):
            return given
        if len(given) > 1:
            raise fields.fault(name, "Name one file, and not a folder.")
        with mistake_in(fields.file, fields.path + name, _UNREADABLE):
            return as_text_file(given[0].name, given[0].data)[0].decode("utf-8-sig")


def verify_solution(exercise: Exercise) -> RightAnswer:
    """Check that the solution passes its own exercise, and return the example's answer.

    Only the first line of a refusal is fit for students. The rest may quote what is secret.
    """
    file, fields = exercise.file, Fields({}, exercise.file)
    tests = {test.field: exercise.on(test.input) for test in exercise.tests}
    for name, one in ({"example": exercise} | tests).items():
        with mistake_in(file, name, "It cannot be read as input."):
            one.scenario()
        on_a_test, on_example = (
            (name, "The solution fails on this input."),
            ("solution", "It fails on the example."),
        )
        with mistake_in(file, *on_a_test if name in tests else on_example):
            one.right_answer()
    if not exercise.answer():
        raise fields.fault("solution", "It writes nothing for the example.")
    marked = mark(exercise, exercise.solution)
    if not all(result.passed for result in marked.results):
        name = f"budget.{marked.overrun}" if marked.overrun else "solution"
        raise fields.fault(name, f"The solution does not pass this exercise.\n  {marked.cause}")
    return exercise.right_answer()


def for_students(problem: str) -> str:
    """Cut a refusal down to its first line, which is all that students may see."""
    public, _, secret = problem.partition("\n")
    return f"{public} The server's terminal says more." if secret else public
