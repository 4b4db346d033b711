"""Lessons, practice questions and exercises."""

import re
from dataclasses import replace
from pathlib import Path

import pytest
from letters import drawn

from mrviz import links
from mrviz.analysis.probe import run_and_probe as run
from mrviz.jobs import catalog
from mrviz.model.limits import Refusal
from mrviz.teach import practice
from mrviz.teach.course import OWN_LESSONS, built_in_lessons, read_folder
from mrviz.teach.exercise import exercises, mark
from mrviz.teach.lesson import read_lesson
from mrviz.views.comparison import compare

FORMAT_1 = (Path(__file__).parent / "stored" / "lesson-format-1.toml").read_text("utf-8")


def test_a_lesson_stored_in_format_1_opens_whole():
    lesson = read_lesson("01-mine.toml", FORMAT_1.replace("\n", "\r\n").encode("utf-16"))
    (part,) = lesson.parts
    assert (lesson.name, part.explain) == ("mine", "The 2 reducers got 2, 1 pairs.")
    assert [choice.right for choice in part.choices] == [False, True]
    assert part.goal.is_met(run(part.goal.solution.scenario))
    assert part.versions["Capitals"].scenario.job.sandboxed


def test_the_guides_example_is_the_stored_lesson():
    assert FORMAT_1 in (catalog.HOME / "docs" / "lessons.md").read_text("utf-8")


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("format = 1", "format = 2", "format: This mrviz reads format 1"),
        ("format = 1", "format = ", "is not valid TOML"),
        ('title = "Two', 'tilte = "Two', "tilte: There is no such field"),
        ('stop = "map"', "stop = 3", "part 1, question.stop: It must be text"),
        ('stop = "map"', 'stop = "later"', "part 1, question.stop: Use one of"),
        ('fact = "loads"', 'fact = "load"', "question.fact: There is no fact 'load'"),
        ("{reducers} reducers got", "{nope}", "question.explain: There is no fact 'nope'"),
        ('value = "2, 1"', 'value = "0", why = "No."', "choices: Exactly one must have the run's"),
        (', why = "Equal keys stay together."', "", "choices 1, why: It is missing"),
        ("reducers = 2", "reducers = 99", "run.settings: reducers must be"),
        ('job = "word-count"', 'job = "nope"', "run.job: There is no job"),
        ('job = "word-count"', 'code = "def"', "version 2, replace: The job does not hold"),
        ('["reducers", ', '["colour", ', "goal.controls: Choose"),
        ("solution = { reducers = 1 }", "solution = { reducers = 4 }", "does not reach the goal"),
        ('"at least 3"', '"at least 1"', "goal.needs: The goal is met before"),
    ],
)
def test_a_faulty_lesson_names_the_file_and_the_field(old, new, complaint):
    assert old in FORMAT_1
    with pytest.raises(Refusal, match=rf"^mine\.toml.*{complaint}"):
        read_lesson("mine.toml", FORMAT_1.replace(old, new).encode())


def test_a_teachers_folder_is_offered_and_its_faults_are_shown(tmp_path, monkeypatch):
    (tmp_path / "good.toml").write_text(FORMAT_1.replace("Two piles", "<b>Two</b>"), "utf-8")
    (tmp_path / "bad.toml").write_text("format = 1")
    assert [len(found) for found in read_folder(tmp_path)] == [1, 1]
    monkeypatch.setenv(OWN_LESSONS, str(tmp_path))
    text = drawn("course")
    assert "&lt;b&gt;Two" in text and "bad.toml, part: Give at least 1" in text


@pytest.mark.parametrize("lesson", built_in_lessons(), ids=lambda lesson: lesson.name)
def test_every_lesson_plays_and_every_goal_is_reached(lesson):
    for n, part in enumerate(lesson.parts):
        address = f"course?lesson={lesson.name}&part={n + 1}"
        wrong = next(k for k, choice in enumerate(part.choices) if not choice.right)
        actions = [("answer", str(wrong + 1)), ("try", ""), ("solve", "")]
        answered, trying, solved = (drawn(address, *actions[:stop]) for stop in (1, 2, 3))
        assert "You chose" in answered and "{" not in part.choices[wrong].why
        assert "Goal reached" not in trying and '"finished": []' in trying
        assert "Goal reached" in solved and f'"finished": ["{lesson.name}/{n}"]' in solved


def test_side_by_side_names_what_differs():
    before = catalog.built_in("mean-rainfall").scenario()
    after = replace(before, settings=replace(before.settings, combiner="reducer"))
    compared = compare(run(before), run(after), ("A", "B"))
    assert compared.facts.to_numpy().tolist() == [
        ["combiner", "job", "reducer"],
        ["pairs shuffled", "6", "4"],
        ["bytes shuffled", "144", "102"],
    ]
    changed = re.findall('class="changed">(.*?)<', compared.sides[1].html)
    assert changed == ["05/06/2018  400.0", "06/06/2018  407.5"]


def test_the_answer_key_is_apart_from_the_sheet():
    sheet = practice.sheet("7")
    assert sheet != practice.sheet("8")
    first = practice.question("7", 1)
    assert "href" not in sheet and first.working[:20] not in sheet
    assert practice.answer_key("7", links.query).count("href") == practice.sheet_length()


@pytest.mark.parametrize("seed", [str(n) for n in range(12)])
def test_each_question_has_one_answer_whatever_the_order_of_ties(seed):
    for number in range(1, len(practice.kinds()) + 1):
        asked = practice.question(seed, number)
        assert asked.is_right(f" {asked.answer.upper().replace(',', ' ')} ")
        assert not asked.is_right(asked.answer + " 1") and not asked.is_right("")
        if not asked.choices:  # such a question shows the calls of one run
            traces = [
                run(asked.view.with_settings({"ties": t}).scenario) for t in ("arrival", "reversed")
            ]
            assert traces[0].outputs == traces[1].outputs
            assert traces[0].counters == traces[1].counters


def test_the_bars_between_groups_count():
    asked = replace(practice.question("1", 1), answer="a 1, a 2 | b 1")
    assert asked.is_right("|(a,1) (a,2)|(b,1)|") and not asked.is_right("a 1 | a 2, b 1")


@pytest.mark.parametrize("exercise", exercises().values(), ids=exercises())
def test_an_exercise_passes_its_solution_and_fails_its_starter(exercise):
    assert mark(exercise, exercise.solution).passed
    assert not mark(exercise, exercise.starter).passed


@pytest.mark.parametrize(
    ("name", "change", "verdict"),
    [
        ("word-lengths", ("len(word), 1", "min(len(word), 4), 1"), "on a new input"),
        ("shop-totals", ("combiner = reducer", ""), "has no combiner"),
        ("visits-in-order", ("% reducers", "% 2 * (reducers == 2) - (reducers == 3)"), "the check"),
    ],
)
def test_marking_goes_beyond_the_example(name, change, verdict):
    exercise = exercises()[name]
    assert verdict in mark(exercise, exercise.solution.replace(*change)).verdict


def test_a_part_can_open_with_its_code_in_view():
    def shown(line):
        text = FORMAT_1.replace("[[part]]", f"[[part]]\n{line}")
        return read_lesson("a.toml", text.encode()).parts[0].view.show

    assert (shown(""), shown('show = "code"')) == (None, "code")
    with pytest.raises(Refusal, match="part 1, show: Use one of: figure, code"):
        shown('show = "all"')
