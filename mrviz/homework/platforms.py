"""Tells from the names in Canvas's and Moodle's downloads which student handed in each file."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from mrviz.homework.entries import Entry

_MOODLE = re.compile(r"(.*?)_(\d+)_assignsubmission_[a-z]+(?:_(.*))?")
_ANONYMOUS = re.compile(r"(LATE_)?(anon_([A-Za-z0-9]+))_(?:\d+_(.+)|((?:text|link)\.html))")
# What follows the student's name on Canvas: LATE, their id, the file's id and the file's own name.
_AFTER_THE_NAME = re.compile(r"(?i:_(late))?_([1-9]\d*)_(?:(\d+)_(.+)|((?:text|link)\.html))")
_LONGEST_NAME = 255


class Student(NamedTuple):
    name: str
    id: str = ""  # the platform's
    late: bool | None = None  # only Canvas tells


class _Reading(NamedTuple):
    """What one name in a download says."""

    student: Student
    own_name: str  # Moodle's folders have none
    file_id: str = ""


def by_student(entries: Sequence[Entry]) -> tuple[dict[Student, list[Entry]], list[Entry]]:
    """Return each student's entries under their own names, and the entries of no platform."""
    readings = {entry: _readings(entry.name) for entry in entries}
    ids = [(one.student.id, one.file_id) for found in readings.values() for one in found[:1]]
    if ids[1:] and len(set(ids)) == 1 and ids[0][1]:  # hw_1_2_ann.py and hw_1_2_bob.py
        return {}, list(entries)
    usual_lengths = {len(found[0].student.id) for found in readings.values() if len(found) == 1}
    uploads, others = defaultdict(list), []
    for entry, found in readings.items():
        if found:
            student, own_name, _ = min(found, key=lambda one: _oddness(one, usual_lengths))
            own = [replace(entry, own_name=own_name)] if own_name else list(entry.children or ())
            uploads[student.name, student.id].append((student, own))
        else:
            others.append(entry)
    return dict(map(_joined, uploads.values())), others


def _readings(name: str) -> list[_Reading]:
    """List the ways to read a name. On Canvas there are several if it has more numbers."""
    if found := _MOODLE.fullmatch(name):
        return [_Reading(Student(found[1], found[2]), found[3] or "")]
    if found := _ANONYMOUS.fullmatch(name):
        return [_Reading(Student(found[2], found[3], bool(found[1])), found[4] or found[5])]
    readings = []
    for end in range(len(name[:_LONGEST_NAME])):
        found = _AFTER_THE_NAME.fullmatch(name, end)
        if found and re.fullmatch(r"\w+", student := name[:end]) and student == student.lower():
            late, student_id, file_id, upload, typed = found.groups("")
            readings.append(
                _Reading(Student(student, student_id, bool(late)), upload or typed, file_id)
            )
            if late:
                return readings[-1:]
    return readings


def _oddness(reading: _Reading, usual_lengths: set[int]) -> tuple[bool, bool]:
    """Rank a reading. In group_7_4001_98765_job.py, 7 is too short to be the id."""
    length = len(reading.student.id)
    return length not in usual_lengths, length < 3


def _joined(uploads: list[tuple[Student, list[Entry]]]) -> tuple[Student, list[Entry]]:
    """Join one student's uploads. The student is late if any upload is."""
    student = max((student for student, _ in uploads), key=lambda one: bool(one.late))
    return student, [entry for _, own in uploads for entry in own]
