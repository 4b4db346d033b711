"""An exercise's points, tests, hints, `exact` and `seconds`, and what the site publishes of it."""

import pickle
from pathlib import Path

import pytest
from tabs import drawn

from mrviz.model import limits
from mrviz.model.limits import Refusal
from mrviz.teach.answer_key import answer_key
from mrviz.teach.exercise_file import OWN_EXERCISES, read_exercise, verify_solution
from mrviz.teach.marking import mark, mark_for_a_student
from mrviz.teach.publishing import publish
from mrviz.ui.parts.exercise_sheet import score_table

FRIENDS = Path(__file__).parent / "site_course" / "exercises" / "1-friends.toml"
SLIP = "def mapper(offset, line): yield line.split()[0], line.count(',') + 1"
SOUND = SLIP.replace("+ 1", "+ (len(line.split()) - 1)")
TYPED_IN = (
    "def mapper(offset, line):\n    if offset == 0: yield from [('ann', 2), ('bo', 1), ('cy', 1)]\n"
)
SORTING = """title = "t"\ntask = "t"\nexample = "b\\na\\nc\\n"\nexact = "{}"
solution = "def mapper(offset, line): yield line, None"\nsettings = {{ reducers = {} }}\n"""


@pytest.fixture
def written(tmp_path):
    def read(old="", new="", text=None):
        (tmp_path / "own.toml").write_text(text or FRIENDS.read_text().replace(old, new))
        return read_exercise(tmp_path / "own.toml")

    return read


def failed(marked):
    return [result.name for result in marked.results if not result.passed]


@pytest.mark.parametrize(
    ("code", "score"),
    [
        (SOUND, 8.5),
        (SLIP, 6),
        (SLIP.replace("+ 1", "+ 1 + 0 * len(line.split()[1])"), 6),  # an error on one test alone
        (TYPED_IN, 1),
        ("def mapper(offset, line): pass", 0),
        ("def mapper(:", 0),
    ],
    ids=["sound", "slip", "crash", "typed in", "idle", "broken"],
)
def test_a_job_earns_the_points_of_the_parts_that_it_passes(code, score):
    marked = mark(read_exercise(FRIENDS), code)
    assert (marked.score, marked.out_of, marked.passed) == (score, 8.5, score == 8.5)


def test_an_idle_job_earns_nothing_for_a_test_whose_answer_is_empty(written):
    exercise = written('"dee\\ta,b,c,d,e,f\\n"', '""')
    assert mark(exercise, "def mapper(offset, line): pass").score == 0
    assert mark(exercise, SOUND).passed


def test_a_part_with_no_points_is_reported_and_costs_nothing(written):
    marked = mark(written("points = 2.5", ""), SLIP)
    assert (marked.score, marked.out_of, marked.passed) == (6, 6, True)
    assert failed(marked) == ["A user with no friends"] and "no points" in marked.verdict


def test_a_file_with_no_points_is_worth_one_as_a_whole(written):
    lines = [line for line in FRIENDS.read_text().splitlines() if not line.startswith("points")]
    exercise = written(text="\n".join(lines))
    marks = [mark(exercise, code) for code in (SOUND, SLIP)]
    assert [(one.score, one.out_of) for one in marks] == [(1, 1), (0, 1)]


@pytest.mark.parametrize(
    ("old", "new", "field"),
    [
        ("points = 2.5", "points = -1", "test 2, points"),
        ("points = 2.5", "points = nan", "test 2, points"),
        ("points = 2.5", 'points = "2.5"', "test 2, points: .* with no quotes"),
        ("points = 2.5", "pionts = 1", "test 2, pionts"),
        ("points = 2.5", "places = 2", "places: It stands below"),
        ("hidden = false", 'hidden = "no"', "test 1, hidden"),
        ("Many friends", "A user with no friends", "test 2, name"),
        ("secret-user\\t", "no tab", "test 2, input"),
        ("check = 2", "needs = 2", "points.needs"),
        ("check = 2", "chek = 2", "points.chek"),
        ("hints =", "seconds = 600\nhints =", "seconds"),
        ("hints =", "exact = true\nhints =", "exact"),
    ],
)
def test_a_mistake_is_named_by_its_field(written, old, new, field):
    with pytest.raises(Refusal, match=f"^own.toml, {field}"):
        verify_solution(written(old, new))


def test_exact_marks_the_order_and_the_part_files(written):
    job = "def mapper(offset, line): yield line, None\n"
    backwards = job + "def sort_key(key): return -ord(key)"
    assert "Line 1 is “c”, and it should be “a”" in (
        mark(written(text=SORTING.format("order", 1)), backwards).verdict
    )
    # Hadoop's hashes of a, b and c are 128, 129 and 130, so three reducers get b, c and a.
    in_one_file = job + "def partitioner(key, reducers): return 0 if key != 'a' else reducers - 1"
    assert "The example" not in failed(mark(written(text=SORTING.format("order", 3)), in_one_file))
    by_parts = mark(written(text=SORTING.format("parts", 3)), in_one_file)
    assert "“c” to part file 0, and it belongs in 1" in by_parts.verdict


def test_seconds_takes_the_place_of_the_usual_limit(written, monkeypatch):
    monkeypatch.setattr(limits, "SANDBOX_SECONDS", 1e-9)
    exercise = written(text=SORTING.format("order", 1) + "seconds = 1")
    assert mark(exercise, exercise.solution).passed
    assert "more than 1 second," in mark(exercise, "while True: pass").verdict


def test_the_page_shows_the_score_and_a_hint_but_no_hidden_input(monkeypatch):
    monkeypatch.setenv(OWN_EXERCISES, str(FRIENDS.parent))
    before = drawn("exercises")
    assert "<li><code>0</code> if they have none. &lt;b&gt;Every" in before
    assert "<td><code>ann 2</code></td>" in before and "Hint 1" in before
    assert "empty text" not in before and ">dee<" not in before
    assert ">dee</th><td>6<" in drawn("exercises", ("test", "Many friends"))
    after = drawn("exercises", ("check", SLIP))
    assert "Score: 6 of 8.5" in after and "0 of 2.5" in after and "empty text" in after
    assert "secret" not in after


def test_a_tests_hint_is_markdown_on_the_page(written, tmp_path, monkeypatch):
    written("empty text", "`<b>` text")
    monkeypatch.setenv(OWN_EXERCISES, str(tmp_path))
    assert "<code>&lt;b&gt;</code> text" in drawn("exercises", ("check", SLIP))


@pytest.mark.parametrize(("code", "has_hint"), [(SLIP, True), (SLIP.replace("):", ")"), False)])
def test_a_job_that_cannot_start_gets_no_hint_about_a_test(code, has_hint):
    results = mark(read_exercise(FRIENDS), code).results
    assert any(result.hint for result in results if not result.passed) == has_hint
    assert any("Think of a case" in result.said for result in results) == has_hint


def test_a_student_is_never_shown_a_new_input_that_counts():
    exercise, code = (
        read_exercise(FRIENDS),
        SOUND.replace("line.count(',')", "min(line.count(','), 1)"),
    )
    shown = mark_for_a_student(exercise, code)
    counted = [case.exercise.view(code) for case in answer_key(exercise).new]
    assert shown.verdict.startswith("Not yet, on a new input of") and shown.view not in counted
    assert (shown.score, failed(shown)) == (6.5, ["New inputs", "Many friends"])


def test_a_published_exercise_marks_with_no_secret():
    exercise = read_exercise(FRIENDS)
    data = pickle.dumps(publish(exercise))
    assert b"secret" not in data and b"empty text" not in data
    assert not any(case.exercise.example.encode() in data for case in answer_key(exercise).new)
    marked = mark_for_a_student(pickle.loads(data), SLIP)
    assert (marked.score, marked.out_of) == (6, 6)
    assert [(part.name, part.points) for part in marked.untried] == [
        ("A user with no friends", 2.5)
    ]


def test_the_site_shows_no_score_if_only_hidden_tests_have_points(written):
    lines = FRIENDS.read_text().splitlines()
    kept = [line for line in lines if not line.startswith("points") or line == "points = 2.5"]
    marked = mark_for_a_student(publish(written(text="\n".join(kept))), SOUND)
    assert marked.passed
    assert "<caption>No score yet. Hidden tests are worth 2.5.</caption>" in score_table(marked)
