"""The assignment in sample_data/homework, as docs/homework.md follows it."""

import csv
import json
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest
from handed_in import lay_out

from mrviz.cli import main
from mrviz.jobs import catalog

SAMPLE = catalog.HOME / "sample_data" / "homework"


def documented(start):
    """Return the block of docs/homework.md that starts so."""
    blocks = re.findall(r"```\w*\n(.*?)```", (catalog.HOME / "docs/homework.md").read_text(), re.S)
    return next(block for block in blocks if block.startswith(start))


def test_the_worked_assignment_goes_as_the_docs_say(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(shutil.copytree(SAMPLE, tmp_path / "homework"))
    assert main(shlex.split(documented("mrviz mark ratings").replace("\\", ""))[1:]) == 0
    assert documented("Of 9 students") in capsys.readouterr().err
    assert Path("feedback/student06-4106-feedback.txt").read_text() == documented("Film ratings")
    with open("marks.csv", encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    # 6 cuts at the first comma, 7 takes a mean of means, 8 does both, and 11 counts no stars as 0.
    scores = ["10", "10", "10", "10", "10", "8", "6", "4", "", "", "6"]
    assert [row["score"] for row in rows] == scores
    assert [row["id"] for row in rows if row["late"] == "yes"] == ["4103", "4108"]
    assert (rows[5]["A title with a comma"], rows[5]["A line with no stars"]) == ("0", "2")
    before, after = (
        Path(name).read_text().splitlines() for name in ("gradebook.csv", "gradebook-filled.csv")
    )
    assert after == [line + score for line, score in zip(before, ["", "", *scores, ""])]


@pytest.mark.parametrize(("student", "score"), [("06", 8), ("09", None)])
def test_the_autograder_in_the_docs_writes_gradescopes_results(tmp_path, student, score):
    shutil.copytree(SAMPLE, tmp_path / "source")
    (tmp_path / "results").mkdir()
    with ZipFile(SAMPLE / "submissions.zip") as download:
        own = [name for name in download.namelist() if name.startswith(f"student{student}")]
        lay_out(tmp_path / "submission", {n.split("_")[-1]: download.read(n) for n in own})
    script = documented("#!/bin/sh\n# run_autograder").replace("/autograder", str(tmp_path))
    script = script.replace("/opt/mrviz/bin/mrviz", f"{sys.executable} -m mrviz")
    subprocess.run(["sh", "-c", script], check=True, capture_output=True)
    results = json.loads((tmp_path / "results" / "results.json").read_text())
    assert results.get("score") == score and "Rain" not in json.dumps(results)
    if score:
        (failed,) = (one for one in results["tests"] if one["score"] < one["max_score"])
        assert failed["name"] == "A title with a comma" and "its last comma" in failed["output"]
    else:
        assert "draft.py gets 8 and final.py gets 10" in results["output"]
