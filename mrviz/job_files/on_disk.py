"""Reads the job that a path names, with the files beside it that belong to it."""

import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from mrviz.inputs.disk import read_file
from mrviz.inputs.text import decoded
from mrviz.job_files import (
    JobText,
    contents,
    job_from,
    jobs_among,
    jobs_in_notebook,
    jobs_in_python,
    plain_text,
)
from mrviz.job_files.script_names import part_of
from mrviz.model.limits import COMMAND_LINE, Refusal


class _Folder(Mapping[str, str]):
    """A folder's files, each read only when it is asked for. Only those at its top are listed."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._texts = folder, dict[str, str]()
        self.notes: dict[str, list[str]] = {}

    def __getitem__(self, path: str) -> str:
        if path not in self:
            raise KeyError(path)
        return self.read(path)

    def __contains__(self, path: object) -> bool:
        return os.path.isfile(self._folder / str(path))

    def __iter__(self) -> Iterator[str]:
        names = (path.name for path in sorted(self._folder.glob("*.py")))
        return (name for name in names if name in self and not name.startswith("."))

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def read(self, path: str) -> str:
        if path not in self._texts:
            data, notes = decoded(read_file(self._folder / path, COMMAND_LINE.input_bytes))
            self._texts[path] = plain_text(data.decode())
            self.notes[path] = [f"{path}: {note}" for note in notes]
        return self._texts[path]


class ReadJob(NamedTuple):
    code: str
    paths: list[Path]  # of the files that it was made from
    notes: list[str]  # for the user


def read_job(path: Path) -> ReadJob:
    """Read the job in a file, a notebook or a folder."""
    folder = path if path.is_dir() else path.parent
    files, notes = _Folder(folder), []
    if path.is_dir():
        books = {one.name: files.read(one.name) for one in path.glob("[!.]*.ipynb")}
        job = _the_only(jobs_among({**files, **books}), f"The folder {path}")
    elif path.suffix.lower() == ".ipynb":
        if not (jobs := jobs_in_notebook(path.name, files.read(path.name), files)):
            raise Refusal(f"{path} has no job in a %%mrviz cell or in %%writefile cells.")
        job = jobs[-1]
        notes += [f"{path} has {len(jobs)} jobs. This is the last."] if jobs[1:] else []
    else:
        job = _around(path.name, files)
    if job.files[1:]:
        notes.append(f"The job is made of {', '.join(job.files)}.")
    on_encodings = [note for name in job.files for note in files.notes[name]]
    return ReadJob(job.code, [folder / name for name in job.files], on_encodings + notes)


def _around(name: str, files: _Folder) -> JobText:
    """Find the job of one file. A script brings the scripts that are named to go with it."""
    code = files.read(name)
    alone = job_from(name, code, files)
    if not part_of(name) or (contents.is_a_job(code, alone.code) and part_of(name) != "mapper"):
        return alone
    named = {path: files[path] for path in files if part_of(path)}
    jobs = [job for job in jobs_in_python(named, files) if name in job.files]
    return _the_only(jobs, name) if jobs else alone


def _the_only(jobs: list[JobText], where: str) -> JobText:
    if len(jobs) == 1:
        return jobs[0]
    if not jobs:
        raise Refusal(f"{where} holds no job: no job file, mapper script or notebook with a job.")
    each = "; ".join(" + ".join(job.files) for job in jobs[:9])
    raise Refusal(f"{where} could be any of {len(jobs)} jobs: {each}. Name a file of only one.")
