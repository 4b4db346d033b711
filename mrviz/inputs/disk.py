"""Jobs and input files named by a path, for the command line and for notebooks."""

import os
from collections.abc import Sequence
from pathlib import Path

from mrviz import catalog
from mrviz.engine.scenario import InputFile, Job, Scenario
from mrviz.engine.split import is_hidden
from mrviz.inputs.text import as_utf8
from mrviz.limits import COMMAND_LINE, MB, Refusal

PathLike = str | os.PathLike[str]


def load_scenario(job: PathLike, paths: Sequence[PathLike], sample: str | None = None) -> Scenario:
    """A built-in job on its sample, or any job on files with Hadoop's default settings."""
    found = load_job(job)
    if paths:
        if sample:
            raise Refusal("Give a sample or input files, not both.")
        return Scenario(found, read_files(paths))
    if str(job) not in catalog.built_ins():
        raise Refusal(f"{job} has no sample. Name the files that it should read.")
    return catalog.built_in(str(job)).scenario(sample)


def load_job(job: PathLike) -> Job:
    path = Path(job)
    if str(job) in catalog.built_ins() or not (path.suffix or path.is_file()):
        return catalog.built_in(str(job)).job
    return Job(path.stem, as_utf8(_read(path, MB)).decode("utf-8-sig"))


def list_files(paths: Sequence[PathLike]) -> dict[str, Path]:
    """The files by the name that the job sees. A folder stands for the files in it."""
    files: list[Path] = []
    for path in map(Path, paths):
        files += sorted(p for p in path.iterdir() if p.is_file()) if path.is_dir() else [path]
    names = [file.name for file in files]
    if len(set(names)) < len(names):
        names = [file.as_posix() for file in files]
    if len(set(names)) < len(names):
        raise Refusal(f"{max(names, key=names.count)} is named twice.")
    if all(map(is_hidden, names)):
        raise Refusal("There is no file to read. Hadoop skips names that start with _ or a dot.")
    return dict(zip(names, files))


def read_files(paths: Sequence[PathLike]) -> tuple[InputFile, ...]:
    files, room = [], COMMAND_LINE.input_bytes
    for name, path in list_files(paths).items():
        data = _read(path, room)
        room -= len(data)
        files.append(InputFile(name, as_utf8(data)))
    return tuple(files)


def _read(path: Path, room: int) -> bytes:
    try:
        with path.open("rb") as file:
            too_large = os.fstat(file.fileno()).st_size > room
            data = b"" if too_large else file.read(room + 1)
    except OSError as error:
        raise Refusal(f"Cannot read {path}: {error.strerror}.") from None
    if too_large or len(data) > room:
        raise Refusal(f"{path} is too large.")
    return data
