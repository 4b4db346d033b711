"""Reads the code that one student handed in, from files, folders and zips."""

import re
from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

from mrviz.homework.entries import Entry, opened_zip
from mrviz.inputs.text import as_text_file
from mrviz.model.limits import MAX_JOB_CHARACTERS, MB, Refusal

MAX_STUDENT_BYTES = 100 * MB  # of code and zips, unpacked
_MAX_FILES = 200  # of code and zips
_MAX_NESTED_ZIPS = 3
_MAX_BYTES = {".py": 4 * MAX_JOB_CHARACTERS, ".ipynb": 20 * MB}
_OTHER_ARCHIVES = (".7z", ".rar", ".tar", ".tgz")
_SUPPORTING_NAME = re.compile(
    r"(readme|input|output|data|sample|example|report|notes|run|requirements|test)s?(?![a-z])"
)


class Contents(NamedTuple):
    texts: dict[str, str]  # of the .py and .ipynb files, by their paths within the submission
    others: list[str]  # the paths of all other files
    problems: list[str]  # why each file that may hold a job was not read


def contents_of(entries: Sequence[Entry]) -> Contents:
    reader = _Reader()
    try:
        reader.read(entries[0].children or entries if len(entries) == 1 else entries)
    except _TooManyFiles:
        problem = f"It holds more than {_MAX_FILES} files of code, which is the limit."
        return Contents({}, [], [problem])
    return Contents(reader.texts, reader.others, reader.problems)


def may_be_work(entry: Entry) -> bool:
    """Whether an entry may be a job, or hold one."""
    return any(
        file.problem or file.suffix in (*_MAX_BYTES, ".zip") or _is_other_archive(file)
        for file in entry.files()
    )


def has_a_supporting_name(entry: Entry) -> bool:
    """Whether a name is one that comes with a job, as README.md, data.zip and test_job.py do."""
    return bool(_SUPPORTING_NAME.match(entry.name.lower()))


def _is_other_archive(file: Entry) -> bool:
    return any(suffix.lower() in _OTHER_ARCHIVES for suffix in file.path.suffixes)


class _TooManyFiles(Exception):
    pass


class _Reader:
    """Collects the texts of one student's code, within the limits on size."""

    def __init__(self) -> None:
        self.texts: dict[str, str] = {}
        self.others: list[str] = []
        self.problems: list[str] = []
        self._room, self._files = MAX_STUDENT_BYTES, 0

    def read(self, entries: Sequence[Entry], folder: str = "", zips: int = 0) -> None:
        for entry in entries:
            try:
                if entry.children is not None:
                    self.read(entry.children, f"{folder}{entry.name}/", zips)
                elif not may_be_work(entry):
                    self.others.append(folder + entry.name)
                else:
                    self._read_file(entry, folder, zips)
            except Refusal as refusal:
                if entry.suffix in _MAX_BYTES or not has_a_supporting_name(entry):
                    self.problems.append(str(refusal))
                self.others.append(folder + entry.name)

    def _read_file(self, file: Entry, folder: str, zips: int) -> None:
        self._files += 1
        if self._files > _MAX_FILES:
            raise _TooManyFiles
        if file.problem:
            raise Refusal(f"{file.name} was not read. {file.problem}")
        if file.suffix not in (*_MAX_BYTES, ".zip"):
            raise Refusal(f"{file.name} is an archive, and not a zip. Unpack it first.")
        most = _MAX_BYTES.get(file.suffix, MAX_STUDENT_BYTES)
        if file.size > most:
            raise Refusal(f"{file.name} is larger than {most / MB:g} MB, which is the limit.")
        if not zips:  # else it was counted with its zip
            self._use(file, file.size)
        if file.suffix == ".zip":
            self._read_zip(file, folder, zips)
        else:
            text = as_text_file(file.name, file.read())[0].decode("utf-8-sig")
            self.texts[self._unused_path(folder, file.name)] = text

    def _read_zip(self, file: Entry, folder: str, zips: int) -> None:
        if zips == _MAX_NESTED_ZIPS:
            raise Refusal(f"{file.name} lies inside {zips} other zips, so it was not opened.")
        opened = opened_zip(file, MAX_STUDENT_BYTES)
        self._use(file, sum(one.size for one in opened.files()))
        self.read([opened], folder, zips + 1)

    def _use(self, file: Entry, size: int) -> None:
        if size > self._room:
            most = MAX_STUDENT_BYTES // MB
            raise Refusal(f"{file.name} takes the submission past {most} MB, which is the limit.")
        self._room -= size

    def _unused_path(self, folder: str, name: str) -> str:
        """A second file of one name keeps that name, in a folder of its own."""
        paths = (f"{folder}copy {n}/{name}" if n > 1 else folder + name for n in count(1))
        return next(path for path in paths if path not in self.texts)
