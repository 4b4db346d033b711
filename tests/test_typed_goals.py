"""Goals that a student reaches by typing a job's missing lines."""

import pytest
from tabs import Visit, drawn, node

from mrviz.model.limits import Refusal
from mrviz.teach.blank import Blank
from mrviz.teach.lesson_file import read_lesson

MAPPER = "course?lesson=write-a-mapper&answer=3&trying=1"
JOB = (
    "K = 2\n\ndef f(xs):\n    for x in xs:\n        print(x)\n    return K\n\ndef g():\n    pass\n"
)
LESSON = """
format = 1
title = "Twos"
[[part]]
intro = "One text."
run = { input = "a b a" }
[part.question]
stop = "split"
reveal = "output"
ask = "How many calls?"
fact = "calls"
choices = [{ value = 2 }, { value = 3, why = "No." }]
explain = "Two."
[part.goal]
text = "Write twos."
blank = "context.write(word, 1)"
solution = { code = "context.write(word, 2)" }
done = "It wrote {answer}."
"""


@pytest.mark.parametrize(
    ("typed", "lines"),
    [
        ("y = x", ["y = x"]),
        ("        y = x  \n", ["y = x"]),
        ("if x:\r\n\ty = x", ["if x:", "    y = x"]),
        ("", ["pass"]),
        ("# later", ["# later", "pass"]),
    ],
)
def test_typed_lines_take_the_blanks_indentation(typed, lines):
    expected = JOB.replace("print(x)", "\n        ".join(lines))
    assert Blank.cut_from(JOB, "print(x)").filled(typed) == expected


def test_only_the_function_with_the_blank_is_shown():
    around = Blank.cut_from(JOB, "print(x)").function_around()
    assert around == (["def f(xs):", "    for x in xs:"], ["    return K"])


def test_a_teachers_typed_goal_runs_in_the_sandbox():
    goal = read_lesson("twos.toml", LESSON.encode()).parts[0].goal
    assert goal.wanted.lines == ["a\t4", "b\t2"]
    assert goal.opening.program.sandboxed and goal.solution.program.sandboxed


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        (
            '"context.write(word, 1)"',
            '"write(word, 1)"',
            "blank: The job does not hold these whole",
        ),
        ('"context.write(word, 1)"', '""', "blank: The job does not hold"),
        ("write(word, 2)", "write(wrod, 2)", "solution: .*NameError"),
        ("context.write(word, 2)", "pass", "solution: The job writes the same lines before"),
        ("{ code =", "{ reducers = 2, code =", "solution.reducers: There is no such field"),
        ("done =", "needs = { calls = 2 }\ndone =", "needs: There is no such field"),
    ],
)
def test_a_faulty_typed_goal_names_its_field(old, new, complaint):
    with pytest.raises(Refusal, match=rf"^twos\.toml, part 1, goal\.{complaint}"):
        read_lesson("twos.toml", LESSON.replace(old, new).encode())


def test_any_lines_that_write_the_answer_reach_the_goal():
    tab = Visit(MAPPER).do("blank", "context.write(word, 4)")
    assert "Not there yet" in tab.text and "<div class='changed'>red  4" in tab.text
    assert tab.screen.ack.finished == []
    tab.do("blank", "size = sum(1 for letter in word)\ncontext.write(word, size)")
    assert "Goal reached" in tab.text and tab.screen.ack.finished == ["write-a-mapper/0"]


def test_typed_lines_stay_text_and_stay_out_of_the_address():
    tab = Visit(MAPPER).do("blank", "</textarea><b>")
    for page in (tab.text, tab.reload().text):
        assert "&lt;/textarea&gt;&lt;b&gt;</textarea>" in page and "SyntaxError" in page
    assert "textarea" not in tab.address
    assert "stranger" not in drawn(f"{MAPPER}&blank=stranger&code=stranger")


def test_typed_lines_run_in_the_sandbox():
    jobs = []

    def note_jobs(request):
        jobs.extend([request.scenario.job] if hasattr(request, "scenario") else [])
        return request.compute()

    drawn(MAPPER, ("blank", "context.write('a typed line', 1)"), compute=note_jobs)
    assert [job.sandboxed for job in jobs if "a typed line" in job.source] == [True]


def test_show_me_leaves_what_the_student_typed():
    tab = Visit(MAPPER).do("blank", "mine = 1").press("Show me")
    words = node(tab.screen, "ask").html
    assert "mine = 1</textarea>" in words and "context.write(word, len(word))" in words
    assert "mine = 1</textarea>" in tab.press("Back to the answer").press("Now you try").text


def test_too_much_typing_is_refused():
    assert "at most 2,000 characters" in Visit(MAPPER).do("blank", "x = 1\n" * 400).text
