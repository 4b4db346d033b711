"""Filling Canvas's gradebook and Moodle's worksheet."""

from types import SimpleNamespace

import pytest

from mrviz.homework.gradebook import Gradebook
from mrviz.homework.platforms import Student
from mrviz.homework.rows import Row
from mrviz.model.limits import Refusal

CANVAS = """Student,ID,SIS User ID,Section,Quiz (7),Homework 2 (8756),Current Score
,,,,,Manual Posting,
    Points Possible,,,,5.00,20.00,(read only)
"Öne, Student",101,007,A,4.50,{},90.00
=Two,102,008,A,,{},
Three,103,009,A,EX,3.00,1e2
Four,104,010,A,,,
"""
MOODLE = """Identifier,Full name,Status,Group,Grade,Maximum Grade,Last modified (grade)
Participant 1,Student One,"Submitted,
late",Team 2,{},100.00,-
Participant 2,Student O'Two,,Team 1,{},100.00,-
Participant 3,Student Three,,Team 2,{},100.00,-
"""


def filled(tmp_path, text, scores, column=None, encoding="utf-8"):
    """Fill a gradebook. `scores` are out of 8, and each is under a student's name and id."""
    (tmp_path / "g.csv").write_bytes(text.encode(encoding))
    rows = [
        Row(Student(*who), None if score is None else SimpleNamespace(score=score, out_of=8))
        for who, score in scores.items()
    ]
    data, notes = Gradebook(tmp_path / "g.csv", column).filled(rows)
    return data.decode(), "\n".join(notes)


@pytest.mark.parametrize("column", ["Homework 2 (8756)", "homework 2"])
def test_canvas_gets_scaled_scores_and_no_other_change(tmp_path, column):
    scores = {("one", "101"): 7, ("two", "102"): 0, ("three", "103"): None}
    scores |= {("five", "105"): 8, ("ann.py", ""): 8}
    text, notes = filled(tmp_path, CANVAS.format("", "12"), scores, column)
    assert text == CANVAS.format("17.5", "0")
    for said in ("from 8 to 20.00", ": five; ann.py.", "as they were: Four.", "=Two (12)"):
        assert said in notes


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "windows-1252"])
def test_a_gradebook_opens_as_a_spreadsheet_saves_it(tmp_path, encoding):
    saved = "student; ID;Hw (1)\r\nPoints Possible;;10,00\r\nÖne, A;101.0;{}\r\n"
    text, _ = filled(tmp_path, saved.format(""), {("one", "101"): 7}, None, encoding)
    assert text.removeprefix("\ufeff") == saved.format("8,75")


@pytest.mark.parametrize(
    ("scores", "grades"),
    [
        ({("Student One", "1"): 8, ("Student OTwo", "2"): 1}, ["100", "12.5", ""]),
        ({("Participant (3)", "3"): 4}, ["", "", "50"]),
        ({("Team 2", "2"): 4}, ["50", "", "50"]),
        ({("Lost Team", "2"): 4}, ["", "", ""]),
        ({("Student One", "1"): 8, ("Renamed One", "1"): 4}, ["", "", ""]),
    ],
    ids=["students", "blind", "a team", "an unknown team", "two for one line"],
)
def test_moodle_gets_each_grade_on_the_right_line(tmp_path, scores, grades):
    text, notes = filled(tmp_path, MOODLE.format("", "", ""), scores)
    assert text == MOODLE.format(*grades) and ("match no one" in notes) == (not any(grades))


def test_a_worksheet_in_another_language_needs_its_column_named(tmp_path):
    sheet = 'ID,Name,Bewertung,Bestwertung\nTeilnehmer/in5,Student 5,{},"10,00"\n'
    scores = {("Student 5", "5"): 1}
    assert filled(tmp_path, sheet.format(""), scores, "Bewertung")[0] == sheet.format('"1,25"')
    with pytest.raises(Refusal, match=r"--column.*“Bewertung”"):
        filled(tmp_path, sheet, scores)


@pytest.mark.parametrize(
    ("text", "column", "said"),
    [
        (CANVAS, None, r"“Quiz \(7\)” and “Homework 2 \(8756\)”"),
        (CANVAS, "ID", "no column “ID”"),
        (MOODLE.replace("Maximum ", "Best "), "Status", "no maximum grade"),
        (MOODLE.replace("Maximum Grade", "Scale"), None, "a scale"),
        ("", None, "neither"),
    ],
    ids=["two assignments", "no assignment", "no grades", "a scale", "empty"],
)
def test_a_gradebook_in_doubt_is_refused(tmp_path, text, column, said):
    with pytest.raises(Refusal, match=f"^g.csv cannot be filled.*{said}"):
        filled(tmp_path, text, {}, column)
