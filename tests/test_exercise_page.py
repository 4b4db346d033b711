"""The Exercises page: hints, one's own input, and the way from a wrong line to its call."""

import re
from html import unescape
from pathlib import Path

import pytest
from tabs import Visit, drawn

from mrviz.teach import practice
from mrviz.teach.course import built_in_lessons
from mrviz.teach.exercise_file import OWN_EXERCISES, exercises, read_exercise
from mrviz.teach.publishing import publish
from mrviz.ui.pages import exercises as exercises_page

LENGTHS = exercises()["word-lengths"]
OWN = "own-input.input.txt"
TEACHERS = """
title = "Doubles"
task = "Double each number."
example = "1\\n2\\n"
solution = '''
def mapper(offset, line, context):
    secret_name = int(line)
    context.write(secret_name, 2 * secret_name)
'''
"""


def rows(tab):
    """The text of each cell in the table of the answer, row by row."""
    body = re.search(r"mv-compared.*?<tbody>(.*?)</tbody>", tab.text, re.S)[1]
    cells = (re.findall(r"<t[hd]\b[^>]*>(?:<span>)?([^<]*)", row) for row in body.split("</tr>"))
    return [tuple(map(unescape, row)) for row in cells if row]


@pytest.fixture
def teachers(tmp_path, monkeypatch) -> Path:
    (path := tmp_path / "doubles.toml").write_text(TEACHERS)
    monkeypatch.setenv(OWN_EXERCISES, str(tmp_path))
    return path


def test_the_course_holds_each_exercise_once_in_the_pages_order():
    assert [name for lesson in built_in_lessons() for name in lesson.exercises] == list(exercises())


@pytest.mark.parametrize("name", exercises())
def test_an_exercise_has_hints_before_any_try(name):
    assert "Hint 3 of 3" in drawn(f"exercises?exercise={name}")


def test_a_run_compares_the_output_with_the_right_answer_by_key():
    tab = Visit("exercises")
    assert rows(tab) == [("2", "2"), ("3", "5"), ("4", "3")]
    tab.do(
        "run", LENGTHS.solution.replace("len(word),", "min(len(word), 3) if word != 'to' else 9,")
    )
    assert rows(tab) == [
        ("2", "2", "1", "wrong"),
        ("3", "5", "8", "wrong"),
        ("4", "3", "", "missing"),
        ("9", "", "1", "extra"),
    ]
    assert "The key “4” is missing." in tab.text
    assert "Right on this input" in tab.do("run", LENGTHS.solution).text
    assert "See the call" not in tab.text


def test_a_wrong_line_leads_to_the_call_that_wrote_it():
    slip = LENGTHS.solution.replace("sum(counts)", "sum(counts) + (length == 3)")
    for action in ("run", "check"):
        tab = Visit("exercises").do(action, slip).press("See the call for the key “3”")
        assert "step=reduce" in tab.address and "lines=" in tab.address
        assert tab.address == Visit("exercises").do(action, slip).press("See the call").address


def test_a_run_stays_on_the_input_that_the_marking_failed_on():
    slip = LENGTHS.solution.replace("len(word),", "min(len(word), 4),")
    tab = Visit("exercises").do("check", slip)
    failed = rows(tab)
    assert "on a new input" in tab.text and rows(tab.do("run", slip + "# a try")) == failed
    assert "Not right yet" in tab.text
    assert "Right on this input" in tab.press("The example").text


def test_ones_own_input_gets_its_right_answer_and_outlasts_a_reload():
    tab = Visit("exercises").press("Your own input").do(OWN, "<b> seventy\nfox\n")
    assert rows(tab) == [("3", "2"), ("7", "1")]
    tab.do("run", LENGTHS.solution).reload()
    assert rows(tab) == [("3", "2", "2", "right"), ("7", "1", "1", "right")]
    assert "&lt;b&gt; seventy" in tab.text and tab.results() == ["32", "71"]
    assert "seventy" not in tab.follow("Anagrams").press("Your own input").text
    assert "seventy" in tab.follow("Word lengths").press("Your own input").text


def test_ones_own_input_is_never_marked():
    tab = Visit("exercises").press("Your own input").do(OWN, "a\n")
    tab.do("check", "def mapper(offset, line, context): context.write(1, 1)")
    assert "Not yet, on the example" in tab.text


def test_an_input_that_is_too_long_stays_in_its_box():
    tab = Visit("exercises").press("Your own input").do(OWN, "a\n").do(OWN, "long " * 1001)
    assert "more than 5,000 characters" in tab.text and "long " * 1001 in tab.text
    assert rows(tab) == [("1", "1")]


def test_a_solution_that_fails_on_ones_own_input_is_not_given_away(teachers):
    tab = Visit("exercises").press("Your own input")
    assert rows(tab.do(OWN, "21\n")) == [("21", "42")]
    assert "solution fails on it" in tab.do(OWN, "many\n").text
    assert "secret_name" not in tab.text and "ValueError" not in tab.text


def test_the_site_runs_ones_own_input_without_a_teachers_solution(teachers, monkeypatch):
    published = {"doubles": publish(read_exercise(teachers))}
    monkeypatch.setattr(exercises_page, "own_exercises", lambda: (published, []))
    tab = Visit("exercises").press("Your own input").do(OWN, "21\n")
    tab.do("run", "def mapper(offset, line, context): context.write(line, 0)")
    assert rows(tab) == [("21", "0")]
    assert "shows no right answer" in tab.text and "Right on this input" not in tab.text


@pytest.mark.parametrize(
    ("name", "label", "target"),
    [
        ("word-lengths", "Next: an exercise", "exercises?exercise=anagrams"),
        ("anagrams", "Next lesson", "course?lesson=whole-flow"),
    ],
)
def test_a_pass_leads_on_along_the_course(name, label, target):
    tab = Visit(f"exercises?exercise={name}").do("check", exercises()[name].solution)
    assert tab.follow(label).address == target


def test_practice_opens_on_a_question_from_the_first_lessons():
    for _ in range(5):
        assert "Which reducer gets this key?" in drawn("practice")
    late = next(s for s in map(str, range(99)) if practice.title(s, 1) == "How many map tasks?")
    assert "How many map tasks?" in drawn(f"practice?seed={late}")
