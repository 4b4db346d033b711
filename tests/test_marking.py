"""A teacher's own exercise file."""

from pathlib import Path

import pytest
from tabs import drawn

from mrviz.jobs import catalog
from mrviz.model.limits import Refusal
from mrviz.model.streaming import joined_scripts
from mrviz.teach.exercise_file import OWN_EXERCISES, read_exercise, verify_solution
from mrviz.teach.marking import mark

PLAIN = """
def mapper(offset, line, context):
    for word in line.lower().split():
        if word not in context.side["stop.txt"].split():
            yield word, 1

def reducer(word, counts):
    yield word, sum(counts)
"""
SOUND = PLAIN + "combiner = reducer\n"
HOMEWORK = f"""
format = 1
title = "Words that matter"
task = "Count the words that are not in stop.txt, whatever their case."
example = "a rain rain sun\\n"
solution = \'\'\'# solution-secret{SOUND}\'\'\'
hidden = ["fog fog fog fog the Hail-secret\\n", {{ file = "more.txt" }}]
side = {{ "stop.txt" = "a the" }}
budget = {{ shuffled = 3, rounds = 1 }}
"""


@pytest.fixture
def homework(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv(OWN_EXERCISES, str(tmp_path))
    Path("more.txt").write_text("snow\nsnow\n")
    Path("class").mkdir()

    def write(old="", new="", encoding="utf-8"):
        Path("words.toml").write_text(HOMEWORK.replace(old, new), encoding)
        return Path("words.toml")

    write()
    return write


@pytest.mark.parametrize(
    ("old", "new", "field"),
    [
        ("format = 1", "format = 2", "format"),
        ("title =", "tilte =", "tilte"),
        ('example = "a rain rain sun\\n"', "example = 3", "example"),
        ("more.txt", "gone.txt", "hidden 2"),
        ('"a the"', "[]", "side.stop.txt"),
        ("shuffled = 3", "pairs = 3", "budget.pairs"),
        ("shuffled = 3", "shuffled = -1", "budget.shuffled"),
        ("shuffled = 3", "shuffled = 1", "budget.shuffled"),
        ("format = 1", 'line = "{word}"', "line"),
        ("format = 1", 'line = "{word}"\npools = { word = [] }', "pools.word"),
        ("format = 1", 'needs = ["speed"]', "needs"),
        ("format = 1", "settings = { reducers = 99 }", "settings"),
        ("sum(counts)", "sum(count)", "solution"),
        ("yield word, 1", "yield word, len(word) // ('-' not in word)", "hidden 1"),
    ],
)
def test_a_mistake_is_named_by_file_and_field(homework, old, new, field):
    with pytest.raises(Refusal, match=f"^words.toml, {field}: "):
        verify_solution(read_exercise(homework(old, new)))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_an_exercise_opens_as_people_save_it(homework, encoding):
    plain = read_exercise(homework())
    exercise = read_exercise(homework("\n", "\r\n", encoding))
    assert exercise == plain and sorted(exercise.answer()) == ["rain\t2", "sun\t1"]


def test_a_field_below_a_heading_is_named_and_a_pool_may_have_a_fields_name(tmp_path):
    def read(tail):
        start = "title = 't'\ntask = 't'\nexample = 'a'\nsolution = 'pass'\nline = '{title}'\n"
        (tmp_path / "own.toml").write_text(f"{start}[pools]\ntitle = ['a']\nspare = ['b']\n{tail}")
        return read_exercise(tmp_path / "own.toml")

    assert read("[side]\ntask = 'a'").side == {"task": "a"}
    for tail, field in {
        "hidden = ['a']": "hidden",
        "hiden = ['a']": "hiden",
        "needs = ['combiner']": "needs",
        "budget = { rounds = 1 }": "budget",
        "[side]\nstarter = 'pass'": "starter",
        "[budget]\nplaces = 2": "places",
    }.items():
        with pytest.raises(Refusal, match=f"^own.toml, {field}: It stands below"):
            read(tail)


def test_students_see_no_path_of_the_server(homework, capsys, tmp_path):
    homework("more.txt", "gone.txt")
    Path("folder.toml").mkdir()
    page = drawn("exercises")
    assert "words.toml, hidden 2: " in page and "folder.toml" in page
    assert str(tmp_path) not in page and "gone.txt" not in page
    assert str(tmp_path / "gone.txt") in capsys.readouterr().err


def test_a_job_that_is_right_by_luck_fails_the_check(homework):
    lucky = SOUND.replace("sum(counts)", "len(list(counts))").replace("combiner = reducer", "")
    exercise = read_exercise(homework("shuffled = 3", "shuffled = 9"))
    assert mark(exercise, lucky).passed
    stateful = lucky.replace("yield word, 1", "yield word, offset").replace(
        "len(list(counts))", "len(seen := list(counts)) * (seen == sorted(seen))"
    )
    assert "the check found a fault" in mark(exercise, stateful).cause


@pytest.mark.parametrize(
    ("code", "said"),
    [
        (SOUND, "Passed"),
        (SOUND.replace(".lower()", ""), "Not yet, on hidden input 1"),
        (SOUND.replace("    for", "    assert 'fog' not in line, line\n    for"), "fails on it"),
    ],
    ids=["right", "wrong", "prying"],
)
def test_neither_the_solution_nor_a_hidden_input_reaches_a_browser(homework, code, said):
    page = drawn("exercises?exercise=words", ("check", code))
    assert said in page and "at most 3 shuffled pairs and 1 round" in page
    assert "secret" not in page


def test_a_failing_solution_is_explained_to_the_teacher_alone(homework, capsys):
    homework("sum(counts)", "secret_sum(counts)")
    page = drawn("exercises?exercise=words")
    assert "words.toml, solution: " in page and "secret" not in page
    assert "secret_sum" in capsys.readouterr().err


def test_an_exercise_of_format_1_and_the_one_in_the_docs_open(tmp_path):
    page = (catalog.HOME / "docs" / "exercises.md").read_text("utf-8")
    (tmp_path / "docs.toml").write_text(page.split("```")[1].removeprefix("toml"))
    for path in (Path(__file__).parent / "stored/exercise-format-1.toml", tmp_path / "docs.toml"):
        assert sorted(verify_solution(read_exercise(path)).lines) == ["rain\t2", "sun\t1"]


MAPPER, REDUCER = (
    (catalog.HOME / "sample_data" / "streaming" / name).read_text()
    for name in ("mapper.py", "reducer.py")
)


def own(tmp_path, solution, more=""):
    text = f"title = 't'\ntask = 't'\nexample = \"a 1\\nb 2\\n\"\n{more}\n"
    (tmp_path / "own.toml").write_text(f"{text}solution = '''{solution}'''")
    return read_exercise(tmp_path / "own.toml")


def test_an_exercise_with_one_reducer_may_lean_on_it(tmp_path):
    top = joined_scripts({"mapper": MAPPER, "reducer": "print(max(open(0), default='')[:1])"})
    assert verify_solution(own(tmp_path, top, "settings = { reducers = 1 }")).lines == ["b\t"]
    with pytest.raises(Refusal, match="one reducer seeing every key"):
        verify_solution(own(tmp_path, top))


def test_the_cause_names_a_line_that_is_wrong_and_a_likely_slip(tmp_path):
    job = "def mapper(offset, line):\n    yield line[0], {}\n"
    exercise = own(tmp_path, job.format("int(line[2]) / 3"), "places = 2")
    cause = mark(exercise, job.format("0.33") + "def reduce(key, values): pass").cause
    assert "key “b” has the value “0.33”" in cause and "Did you mean reducer?" in cause


def test_a_solution_that_writes_nothing_is_refused(tmp_path):
    with pytest.raises(Refusal, match="solution: It writes nothing"):
        verify_solution(own(tmp_path, "def mapper(offset, line, context): pass"))
