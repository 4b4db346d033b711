"""`mrviz mark`."""

import csv
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from handed_in import MAPPER, lay_out, zipped

import mrviz
from mrviz.cli import main
from mrviz.jobs import catalog
from mrviz.runners.worker import Worker

BROKEN = "def mapper(:"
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
    Path("more.txt").write_text("snow\nsnow\n")
    Path("class").mkdir()
    Path("words.toml").write_text(HOMEWORK)


def marks(*words):
    assert main(["mark", *words, "--output", "marks.csv"]) == 0
    with open("marks.csv", encoding="utf-8-sig", newline="") as file:
        return {row[0]: row[1:4] for row in list(csv.reader(file))[1:]}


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
        endless=SOUND.replace("    for", "    while 'sun' in line: pass\n    for"),
        dicey="import random\n" + SOUND.replace("word, 1", "word, random.random()"),
        prying="def mapper(offset, line): yield open('words.toml').read(), 1",
    )
    Path("class/windows.py").write_text(PLAIN, "utf-16", newline="\r\n")
    Path("class/essay.pdf").write_bytes(b"%PDF-")
    Path("class/link.py").symlink_to("sound.py")
    Path("class/empty").mkdir()
    Path("class/.DS_Store").touch()
    Path("class/cells.ipynb").write_text('{"cells": []}')
    rows, first = marks("words.toml", "class"), Path("marks.csv").read_bytes()
    assert rows["sound.py"] == ["pass", "", "2"] and rows["windows.py"] == rows["wasteful.py"]
    causes = {
        "wasteful.py": "hidden input 1 takes 5 shuffled pairs, and the budget is 3",
        "slow.py": "takes 2 rounds",
        "cased.py": "The key “Hail-secret” is not in the right answer",
        "broken.py": "SyntaxError",
        "endless.py": "more than 4 seconds",
        "dicey.py": "On the example: The key",
        "prying.py": "The job failed",
    }
    reasons = {"essay.pdf": "no job to run", "link.py": "a link", "empty": "holds nothing"}
    reasons["cells.ipynb"] = "must be in a %%mrviz cell"
    assert rows.keys() == {*causes, *reasons, "sound.py", "windows.py"}
    for name, reason in reasons.items():
        assert rows[name][0] == "review" and reason in rows[name][1], rows[name]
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
    lay_out(Path("class"), {"ann_mapper.py": MAPPER, "ann_reducer.py": "", "dee_test.py": BROKEN})
    lay_out(Path("class"), {"bob.zip": "", "cy.ipynb": "", "eve_7_mapper.py": MAPPER})
    lay_out(Path("class"), {"flo/job.py": BROKEN, "flo/old/job.py": "", "gus/hw.rar": ""})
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
    assert "Unpack it" in rows["gus"][1] and "which others" in rows["eve_7_mapper.py"][1]


def test_candidates_give_a_score_only_if_they_agree_and_none_may_be_missing(homework):
    students = {
        "agree": {"a.py": BROKEN, "b.py": BROKEN + ")"},
        "differ": {"a.py": SOUND, "b.py": BROKEN},
        "many": {f"{n}.py": f"{SOUND}# {n}" for n in range(11)},
        "right and unread": {"a.py": SOUND, "b.rar": ""},
        "wrong and unread": {"a.py": BROKEN, "b.rar": ""},
        "wrong with data": {"a.py": BROKEN, "data.rar": ""},
    }
    for name, files in students.items():
        lay_out(Path("class", name), files)
    rows = mrviz.mark("words.toml", "class")
    assert [row["score"] for row in rows] == [0, None, None, 1, None, 0]
    assert "a.py gets 1 and b.py gets 0" in rows[1]["cause"] and "b.rar" in rows[3]["cause"]


def test_marks_that_the_teacher_has_edited_are_kept(homework, capsys):
    hand_in(a=BROKEN)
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

    hand_in(a=BROKEN)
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
    hand_in(a=BROKEN)
    monkeypatch.setattr(Worker, "do", killed_at_first)
    assert main(["mark", "word-lengths", "class", "--output", "m.csv"]) == status
    assert f'"a.py","{result}"' in Path("m.csv").read_text()


def test_a_students_text_stays_text_in_a_spreadsheet(homework):
    hand_in(**{"=1+1": PLAIN + "raise ValueError('x\";=2+2\\n=3')", "@a": BROKEN})
    Path("class/-2+3").touch()
    rows = marks("word-lengths", "class")
    assert sorted(rows) == ["'-2+3", "'=1+1.py", "'@a.py"]
    assert 'x";=2+2↵=3' in rows["'=1+1.py"][1]


@pytest.mark.parametrize("target", ["words.toml", "more.txt", "class/a.py", "class", "no/m.csv"])
def test_the_marks_never_take_the_place_of_an_input(homework, capsys, target):
    hand_in(a=SOUND)
    assert main(["mark", "words.toml", "class", "--output", target]) == 2
    assert target in capsys.readouterr().err


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ("--column Grade", "give --gradebook too"),
        ("--feedback class", "not an empty folder"),
        ("--gradebook more.txt", "neither Canvas's"),
        ("--gradebook gone.csv", "Cannot read gone.csv"),
        ("--gradescope r.json --output r.json", "the same name"),
        ("--gradescope r.json", "for one student"),
    ],
)
def test_a_mistake_in_the_command_is_refused_before_the_marking(homework, capsys, flags, said):
    lay_out(Path("class"), {"a_101_901_job.py": SOUND, "b_102_902_job.py": SOUND})
    assert main(["mark", "words.toml", "class", *flags.split()]) == 2
    told = capsys.readouterr().err
    assert said in told and "Marking" not in told


def test_feedback_has_nothing_of_a_hidden_input_and_an_edited_file_is_kept(homework):
    hand_in(
        prying=SOUND.replace("    for", "    assert 'fog' not in line, line\n    for"),
        cased=SOUND.replace(".lower()", ""),
    )
    command = "words.toml", "class", "--feedback", "class/out"
    assert all("secret" in cause for _, cause, _ in marks(*command).values())
    sent = {path.name: path.read_text("utf-8") for path in Path("class/out").iterdir()}
    assert sent.keys() == {"prying-feedback.txt", "cased-feedback.txt"}
    assert all("Score: 0 of 1" in text and "secret" not in text for text in sent.values())
    Path("class/out/cased-feedback.txt").write_text("See me.")
    assert len(marks(*command)) == 2
    assert [path.read_text() for path in Path("class/out-old-1").iterdir()] == ["See me."]


def test_names_in_a_zip_cannot_choose_where_feedback_goes(homework):
    names = ["../../up", "C:\\up", "NUL", "nul", "x" * 300]
    Path("all.zip").write_bytes(zipped({f"{name}.pdf": "" for name in ["a", *names]}))
    before = set(Path().iterdir())
    rows = marks("word-lengths", "all.zip", "--feedback", "out")
    assert set(Path().iterdir()) - before == {Path("out"), Path("marks.csv")}
    assert len({path.name.lower() for path in Path("out").iterdir()}) == len(rows) == 6


def test_a_script_needs_no_main_guard_to_mark(homework):
    hand_in(a=BROKEN)
    Path("run.py").write_text("import mrviz\nprint(mrviz.mark('words.toml', 'class')[0]['result'])")
    assert subprocess.check_output([sys.executable, "run.py"], text=True) == "fail\n"
