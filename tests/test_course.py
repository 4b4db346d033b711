"""Lessons, practice questions and exercises."""

import re
from dataclasses import replace
from html import unescape
from pathlib import Path

import pytest
from support import answer
from tabs import drawn, screen, text_of

from mrviz.analysis.probe import run_and_probe as run
from mrviz.jobs import catalog
from mrviz.model.limits import Refusal
from mrviz.teach import practice
from mrviz.teach.course import OWN_LESSONS, built_in_lessons, read_folder
from mrviz.teach.exercise_file import exercises
from mrviz.teach.lesson_file import read_lesson
from mrviz.teach.marking import mark
from mrviz.teach.spelling import groups_in
from mrviz.views.comparison import compare

FORMAT_1 = (Path(__file__).parent / "stored" / "lesson-format-1.toml").read_text("utf-8")
REPLACING = 'replace = "write(word, 1)"'


def test_a_lesson_stored_in_format_1_opens_whole():
    lesson = read_lesson("01-mine.toml", FORMAT_1.replace("\n", "\r\n").encode("utf-16"))
    (part,) = lesson.parts
    assert (lesson.name, part.question.explain) == ("mine", "The 2 reducers got 2, 1 pairs.")
    assert [choice.right for choice in part.question.choices] == [False, True]
    assert part.goal.is_met(run(part.goal.solution.scenario))
    assert part.versions["Capitals"].scenario.job.sandboxed


@pytest.mark.parametrize(
    ("name", "new", "output", "gone"),
    [
        ("mapper", "def mapper(o, l, c): c.write(l, 7)", ["a b a\t7"], "tokens(line)"),
        ("combiner", "def combiner(k, v, c): c.write(k, 5)", ["a\t5", "b\t5"], "Sums of sums"),
    ],
)
def test_a_version_can_replace_a_named_function(name, new, output, gone):
    text = FORMAT_1.replace(REPLACING, f'function = "{name}"').replace(
        "write(word.upper(), 1)", new
    )
    version = read_lesson("mine.toml", text.encode()).parts[0].versions["Capitals"]
    assert answer(run(version.with_settings({"combiner": "job"}).scenario)) == output
    assert gone not in version.code and "def reducer(" in version.code


@pytest.mark.parametrize("typo", ["write(wrod, 1)", "wirte(word, 1)", "write(word.uper(), 1)", "("])
def test_a_version_with_a_typo_is_named_and_never_offered(typo):
    text = FORMAT_1.replace("write(word.upper(), 1)", typo)
    lesson = read_lesson("mine.toml", text.encode())
    assert list(lesson.parts[0].versions) == ["As written"]
    assert [one.partition(":")[0] for one in lesson.warnings] == [
        "mine.toml, part 1, version 2, with"
    ]
    text = text.replace("{ reducers = 1 }", '{ reducers = 1, version = "Capitals" }')
    with pytest.raises(Refusal, match=r"^mine\.toml, part 1, version 2, with: The job"):
        read_lesson("mine.toml", text.encode())


def test_a_version_that_breaks_a_rule_of_hadoops_is_still_offered():
    text = FORMAT_1.replace("write(word.upper(), 1)", "write([word], 1)")
    lesson = read_lesson("mine.toml", text.encode())
    assert "Capitals" in lesson.parts[0].versions and not lesson.warnings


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
        ('value = "2, 1"', 'value = "2,1"', "choices: Exactly one must have the run's"),
        ('job = "word-count"', 'sample = "nope"', "run.sample: word-count has no sample"),
        (
            'job = "word-count"',
            'code = "def mapper(o, l, c): c.write(word, 1)"',
            "run.code: .*NameError",
        ),
        ('title = "As written"', 'title = "A"\nadd = "def ("', "version 1, add: .*SyntaxError"),
        ("[[part]]", "[run]\nsample = 'nope'\n[[part]]", ", run.sample: word-count has no"),
        (', why = "Equal keys stay together."', "", "choices 1, why: It is missing"),
        ("reducers = 2", "reducers = 99", "run.settings: reducers must be"),
        ('job = "word-count"', 'job = "nope"', "run.job: There is no job"),
        ('job = "word-count"', 'code = "def"', "version 2, replace: The job does not hold"),
        ('["reducers", ', '["colour", ', "goal.controls: Choose"),
        ("solution = { reducers = 1 }", "solution = { reducers = 4 }", "does not reach the goal"),
        ('"at least 3"', '"at least 1"', "goal.needs: The goal is met before"),
        ('"at least 3"', '">= 3"', 'goal.needs: For busiest, write a number, "at least N"'),
        ("[[part]]", "[part]", r"part: .* double brackets, as \[\[part\]\]"),
        ("[part.goal]", "[[part.goal]]", r"part 1, goal: .* heading \[part\.goal\]"),
        (REPLACING, 'function = "maper"', "function: .* It defines mapper, reducer, combiner"),
        (REPLACING, 'function = "mapper"', "version 2, with: It must define mapper"),
        (REPLACING, f'{REPLACING}\nfunction = "mapper"', "replace: Give function or replace"),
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
        choices = part.question.choices
        wrong = next(k for k, choice in enumerate(choices) if not choice.right)
        actions = [("answer", str(wrong + 1)), ("try", ""), ("solve", "")]
        opening = "open.link", address
        answered, trying, solved = (screen(opening, *actions[:stop]) for stop in (1, 2, 3))
        assert "You chose" in text_of(answered) and "{" not in choices[wrong].why
        assert "Goal reached" not in text_of(trying) and trying.ack.finished == []
        assert "Goal reached" in text_of(solved) and solved.ack.finished == [f"{lesson.name}/{n}"]


def test_side_by_side_names_what_differs():
    before = catalog.built_in("mean-rainfall").scenario()
    after = replace(before, settings=replace(before.settings, combiner="reducer"))
    compared = compare(run(before), run(after), ("A", "B"))
    assert list(map(list, compared.facts.rows)) == [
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
    assert practice.answer_key("7", str).count("href") == 14


@pytest.mark.parametrize(("number", "first"), [(1, 1), (10, 1), (11, 11), (20, 11), (21, 21)])
def test_the_sheet_and_its_key_hold_the_open_question(number, first):
    sheet = practice.sheet("7", "cluster", number)
    key = practice.answer_key("7", "?seed=7&question={}".format, "cluster", number)
    asked = [practice.question("7", n, "cluster") for n in range(first, first + 10)]
    for page in (sheet, key):
        assert f'<ol start="{first}">' in page and "On a cluster</h1>" in page
        assert f"questions {first} to {first + 9}" in page
    assert re.findall("<li><p>(.*?)</p>", unescape(sheet)) == [one.text for one in asked]
    assert re.findall("<b>(.*?)</b>", key) == [one.answer for one in asked]
    assert re.findall(r'&amp;question=(\d+)"', key) == [str(first + n) for n in range(10)]


@pytest.mark.parametrize("seed", [str(n) for n in range(12)])
def test_each_question_has_one_answer_whatever_the_order_of_ties(seed):
    for number in range(1, len(practice.kinds()) + 1):
        asked = practice.question(seed, number)
        assert asked.is_right(f" {asked.answer.upper().replace(',', ' ')} ")
        assert not asked.is_right(asked.answer + " 111") and not asked.is_right("")
        if not asked.choices:  # such a question shows the calls of one run
            traces = [
                run(asked.view.with_settings({"ties": t}).scenario) for t in ("arrival", "reversed")
            ]
            assert traces[0].outputs == traces[1].outputs
            assert traces[0].counters == traces[1].counters


def test_the_bars_between_groups_count():
    asked = replace(practice.question("1", 1), answer="a 1, a 2 | b 1", read=groups_in)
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


@pytest.mark.parametrize(
    ("old", "new", "warning"),
    [
        ("{hash a}", "{hash z}", "question.ask: {hash z} is nothing"),
        ('title = "Capitals"', 'title = "As written"', "version 2, title: An earlier version"),
        ("word.upper(), 1)", "word.upper(, 1)", "version 2, with: The job could not start"),
    ],
)
def test_a_lesson_that_used_to_open_still_does_and_its_mistake_is_named(
    tmp_path, old, new, warning
):
    text = FORMAT_1.replace(old, new).replace("word.upper(), 1)", "word, 1) ")
    (tmp_path / "mine.toml").write_text(text, "utf-8")
    lessons, (problem,) = read_folder(tmp_path)
    assert len(lessons) == 1 and problem.startswith(f"mine.toml, part 1, {warning}")


def test_lessons_with_one_name_are_all_offered(tmp_path, monkeypatch):
    for name in ("1-skew", "2-skew"):
        (tmp_path / f"{name}.toml").write_text(FORMAT_1.replace("Two piles", name), "utf-8")
    monkeypatch.setenv(OWN_LESSONS, str(tmp_path))
    for name, title in {"skew": "1-skew", "2-skew": "2-skew", "built-in-skew": "Skew"}.items():
        assert f"lesson={name}'" in drawn("course") and f">{title}</h1>" in drawn(
            f"course?lesson={name}"
        )


def test_no_built_in_lesson_has_a_warning():
    assert [warning for lesson in built_in_lessons() for warning in lesson.warnings] == []


@pytest.mark.parametrize(
    ("name", "changes", "verdict"),
    [
        ("mean-speed", {"total / count": "round(total / count, 2)"}, "Passed"),
        ("mean-speed", {"total / count": "f'{total / count:.3f}'"}, "Passed"),
        ("mean-speed", {"total / count": "round(total / count)"}, "should have “37.5”"),
        ("shop-totals", {"int(price)": "float(price)"}, "Passed"),
        (
            "visits-in-order",
            {
                "(visitor, int(time)), page": "f'{visitor} {time:>9}', page",
                "key[0]": "key.split()[0]",
            },
            "Passed",
        ),
        (
            "visits-in-order",
            {
                "(visitor, int(time)), page": "(visitor, 0), (int(time), page)",
                '" ".join(pages)': "' '.join(p for _, p in sorted(pages))",
            },
            "do not reach the reducer in order",
        ),
        (
            "visits-in-order",
            {
                "(visitor, int(time)), page": "(visitor, time), (int(time), page)",
                '" ".join(pages)': "' '.join(p for _, p in sorted(pages))",
            },
            "do not reach the reducer in order",
        ),
    ],
)
def test_an_exercise_checks_what_its_task_asks_for_and_no_more(name, changes, verdict):
    code = (exercise := exercises()[name]).solution
    for old, new in changes.items():
        assert old in code
        code = code.replace(old, new)
    assert verdict in mark(exercise, code).verdict
