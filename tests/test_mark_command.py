"""`mrviz mark`."""

import csv
import shutil
from pathlib import Path

import pytest
from support import answer, trace

from mrviz.cli import main
from mrviz.jobs import catalog
from mrviz.model.limits import Refusal
from mrviz.runners.worker import Worker
from mrviz.teach.exercise_file import OWN_EXERCISES
from mrviz.teach.submission_files import NeedsReview, read_submission
from mrviz.teach.submissions import find_submissions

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
TWO_ROUNDS = (
    SOUND
    + """
def same(word, count):
    yield word, count

def driver(context):
    counts = context.run(mapper=mapper, combiner=reducer, reducer=reducer)
    context.run(counts, mapper=same, reducers=0)
"""
)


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


def marks(*words):
    assert main(["mark", *words, "--output", "marks.csv"]) == 0
    with open("marks.csv", encoding="utf-8-sig", newline="") as file:
        return {row[0]: row[1:] for row in list(csv.reader(file))[1:]}


def hand_in(**jobs):
    for name, text in jobs.items():
        Path("class", f"{name}.py").write_text(text)


def test_a_class_is_marked_the_same_every_time(homework):
    hand_in(
        sound=SOUND,
        wasteful=PLAIN,
        slow=TWO_ROUNDS,
        cased=SOUND.replace(".lower()", ""),
        broken="def mapper(:",
        endless="def mapper(offset, line):\n    while True:\n        offset += 1",
        dicey="import random\n" + SOUND.replace("word, 1", "word, random.random()"),
        prying="def mapper(offset, line): yield open('words.toml').read(), 1",
    )
    Path("class/windows.py").write_text(PLAIN, "utf-16", newline="\r\n")
    Path("class/essay.pdf").write_bytes(b"%PDF-")
    Path("class/link.py").symlink_to("sound.py")
    Path("class/empty").mkdir()
    Path("class/.DS_Store").touch()
    rows, first = marks("words.toml", "class"), Path("marks.csv").read_bytes()
    assert rows["sound.py"] == ["pass", "", "2"] and rows["windows.py"] == rows["wasteful.py"]
    causes = {
        "wasteful.py": "hidden input 1 takes 5 shuffled pairs, and the budget is 3",
        "slow.py": "takes 2 rounds",
        "cased.py": "On hidden input 1: The job wrote “Hail-secret 1”",
        "broken.py": "SyntaxError",
        "endless.py": "more than 4 seconds",
        "dicey.py": "On the example: The job wrote",
        "prying.py": "The job failed",
        "essay.pdf": "not a .py file",
        "link.py": "a link",
        "empty": "must hold mapper.py and reducer.py",
    }
    assert rows.keys() == {*causes, "sound.py", "windows.py"}
    for name, cause in causes.items():
        assert rows[name][0] == "fail" and cause in rows[name][1], rows[name]
    assert (rows["wasteful.py"][2], rows["broken.py"][2]) == ("5", "")
    marks("words.toml", "class")
    assert Path("marks.csv").read_bytes() == first


def test_a_folder_with_the_two_scripts_is_a_submission(homework):
    Path("count.toml").write_text(
        'title = "t"\ntask = "t"\nexample = "b a\\nc b d\\n"\nsolution = { file = "job.py" }'
    )
    Path("job.py").write_text(catalog.built_in("word-count").job.source)
    for name in ("ada", "bo"):
        shutil.copytree(catalog.HOME / "sample_data" / "streaming", f"class/{name}")
    reducer = Path("class/bo/reducer.py")
    reducer.write_text(reducer.read_text().rpartition("if current")[0])
    assert [row[0] for row in marks("count.toml", "class").values()] == ["pass", "fail"]
    assert marks("count.toml", "class/ada") == {"ada": ["pass", "", "5"]}


def test_every_file_has_a_row_and_what_was_not_marked_is_no_fail(homework):
    lay_out(Path("class"), {"ann_mapper.py": MAPPER, "ann_reducer.py": "", "dee_test.py": "1 / 0"})
    lay_out(Path("class"), {"bob.zip": "", "cy.ipynb": "", "eve_7_mapper.py": MAPPER})
    lay_out(Path("class"), {"flo/job.py": "1 / 0", "flo/old/job.py": "", "gus/hw.zip": ""})
    rows = marks("word-lengths", "class")
    assert {name: row[0] for name, row in rows.items()} == {
        "ann_mapper.py + ann_reducer.py": "fail",
        "bob.zip": "review",
        "cy.ipynb": "review",
        "dee_test.py": "fail",
        "eve_7_mapper.py": "review",
        "flo": "fail",
        "gus": "review",
    }
    assert "Unpack it" in rows["gus"][1] and "also holds old" in rows["flo"][1]


def test_marks_that_the_teacher_has_edited_are_kept(homework, capsys):
    hand_in(a="")
    command, target = (
        ["mark", "word-lengths", "class", "--output", "class/m.csv"],
        Path("class/m.csv"),
    )
    assert main(command) == main(command) == 0
    fresh = target.read_bytes()
    for edit in (b"one", b"two"):
        target.write_bytes(edit)
        assert main(command) == 0
    kept = {path.name: path.read_bytes() for path in Path("class").glob("*.csv")}
    assert kept == {"m.csv": fresh, "m-old-1.csv": b"one", "m-old-2.csv": b"two"}
    assert "m-old-2.csv" in capsys.readouterr().err


@pytest.mark.parametrize("call", ["open", "replace"])
def test_a_file_that_is_open_in_excel_loses_no_marking(homework, monkeypatch, capsys, call):
    allowed = getattr(Path, call)

    def locked(path, *rest, **more):
        if rest and "m.csv" in (path.name, Path(rest[0]).name):
            raise PermissionError(13, "Permission denied")
        return allowed(path, *rest, **more)

    hand_in(a="")
    Path("m.csv").touch()
    monkeypatch.setattr(Path, call, locked)  # it was open from the start, or only by the end
    assert main(["mark", "word-lengths", "class", "--output", "m.csv"]) == 2
    said = capsys.readouterr().err
    if call == "open":
        assert "open in a spreadsheet" in said and "Marking" not in said
    else:
        assert "m-new-1.csv" in said and "a.py" in Path("m-new-1.csv").read_text()


@pytest.mark.parametrize(("losses", "result", "status"), [(1, "fail", 0), (2, "review", 2)])
def test_a_lost_worker_is_not_the_students_fault(homework, monkeypatch, losses, result, status):
    def killed_at_first(worker, *given, do=Worker.do):
        if next(left, None) is not None:
            worker._process.kill()
        return do(worker, *given)

    left = iter(range(losses))
    hand_in(a="")
    monkeypatch.setattr(Worker, "do", killed_at_first)
    assert main(["mark", "word-lengths", "class", "--output", "m.csv"]) == status
    assert f'"a.py","{result}"' in Path("m.csv").read_text()


def test_a_students_text_stays_text_in_a_spreadsheet(homework):
    hand_in(**{"=1+1": "raise ValueError('x\";=2+2\\n=3')", "@a": ""})
    Path("class/-2+3").touch()
    rows = marks("word-lengths", "class")
    assert sorted(rows) == ["'-2+3", "'=1+1.py", "'@a.py"]
    assert rows["'-2+3"][1].startswith("'-2+3") and 'x";=2+2↵=3' in rows["'=1+1.py"][1]


@pytest.mark.parametrize("target", ["words.toml", "more.txt", "class/a.py", "class", "no/m.csv"])
def test_the_marks_never_take_the_place_of_an_input(homework, capsys, target):
    hand_in(a=SOUND)
    assert main(["mark", "words.toml", "class", "--output", target]) == 2
    assert target in capsys.readouterr().err


MAPPER, REDUCER = (
    (catalog.HOME / "sample_data" / "streaming" / name).read_text()
    for name in ("mapper.py", "reducer.py")
)
COUNT = catalog.built_in("word-count").job.source
BY_INPUT = "def mapper(word): print(word, 1, sep='\\t')\nlist(map(mapper, input().split()))"
SCRIPTS = {"mapper.py": MAPPER, "reducer.py": REDUCER}


def rows_for(*given):
    return list(find_submissions(given, lambda path: False).submissions)


def lay_out(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


@pytest.mark.parametrize(
    "files",
    [
        {f"hw 1/src/{name}": text for name, text in SCRIPTS.items()} | {"notes.txt": ""},
        {"wc_mapper.py": MAPPER, "WC-Reducer (1).py": REDUCER, "test_mapper.py": "1 / 0"},
        SCRIPTS | {"test.py": "1 / 0", "old_mapper.py": "1 / 0"},
        {"mapper.py": COUNT},
        SCRIPTS | {"mapper.py": BY_INPUT},
        {"job.py": COUNT, "test_job.py": "1 / 0"},
    ],
    ids=[
        "nested",
        "other names",
        "leftovers",
        "a job named mapper",
        "input()",
        "a job and its test",
    ],
)
def test_a_submission_is_read_as_students_hand_it_in(tmp_path, files):
    lay_out(tmp_path, files)
    assert answer(trace(read_submission([tmp_path]).code, "b a b\n")) == ["a\t1", "b\t2"]


def test_a_folder_of_scripts_is_one_submission_unless_it_holds_other_jobs(tmp_path):
    lay_out(tmp_path, SCRIPTS | {"test.py": "1 / 0"})
    assert rows_for(tmp_path) == [tmp_path.name]
    lay_out(tmp_path, {"ada.py": "a student's job that does not even parse"})
    assert "ada.py" in rows_for(tmp_path)


@pytest.mark.parametrize(
    ("files", "given", "rows"),
    [
        ("ann/job.py bob/job.py bob/report.pdf cy/.keep", "*", "ann bob cy"),
        ("ann/job.py bob/a.py bob/b.py cy/hw/job.py dee.zip", "*", "ann bob cy dee.zip"),
        ("ann/mapper.py ann/reducer.py bob/hw.zip __MACOSX/x", "*", "ann bob"),
        ("am/ann.py am/bob.zip pm/cy.py pm/dee/job.py", "*", "ann.py bob.zip cy.py dee"),
        ("ann/job.py pm/cy.py pm/dee.py", "*", "ann pm/cy.py pm/dee.py"),
        ("c/ann_mapper.py c/bob_reducer.py", "c", "ann_mapper.py bob_reducer.py"),
        ("c/ann_map.py c/bob.pdf c/cy/.keep", "c", "ann_map.py bob.pdf cy"),
        ("c/mapper.py c/reducer.py c/bob.zip", "c", "bob.zip mapper.py+reducer.py"),
        ("c/AnnMapper.py c/AnnReducer.py c/bob.py", "c", "AnnMapper.py+AnnReducer.py bob.py"),
        ("ann/job.py ann/data.zip bob/job.py bob/input.txt.gz", "*", "ann bob"),
        ("c/wc_mapper.py c/wc_reducer.py c/README.md c/test_wc.py", "c", "c"),
    ],
)
def test_each_student_gets_one_row(tmp_path, files, given, rows):
    lay_out(tmp_path, dict.fromkeys(files.split(), ""))
    assert [name.replace(" ", "") for name in rows_for(tmp_path / given)] == rows.split()


@pytest.mark.parametrize("given", ["ann", "."])
def test_a_job_whose_functions_are_in_two_files_gets_one_row_that_says_so(tmp_path, given):
    (tmp_path / "ann").mkdir()
    for part, code in zip(("mapper", "reducer"), PLAIN.split("\n\n")):
        (tmp_path / "ann" / f"{part}.py").write_text(code)
    (paths,) = find_submissions([tmp_path / given], lambda path: False).submissions.values()
    with pytest.raises(NeedsReview, match=r"must be in one file.* mapper\.py and reducer\.py"):
        read_submission(paths)


def test_a_folder_that_is_in_doubt_says_what_it_holds(tmp_path):
    lay_out(tmp_path, {"one.py": COUNT, "two.py": COUNT})
    with pytest.raises(Refusal, match=r"one\.py and two\.py"):
        read_submission([tmp_path])
