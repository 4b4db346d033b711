"""Jobs and input files named by a path, for the command line and for notebooks."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from mrviz import catalog, options
from mrviz.engine.runner import declared_table
from mrviz.engine.scenario import Job, Scenario
from mrviz.engine.split import is_hidden
from mrviz.inputs.text import as_utf8
from mrviz.inputs.upload import TABLE_OPTIONS, Prepared, Upload, prepare
from mrviz.limits import COMMAND_LINE, Refusal

PathLike = str | os.PathLike[str]


def load_scenario(
    job: PathLike, paths: Sequence[PathLike], given: Mapping[str, object]
) -> tuple[Scenario, list[str]]:
    """A built-in job on its sample, or any job on files with Hadoop's default settings.

    `given` holds the options by name. The notes say how each table was read.
    """
    found, sample = load_job(job), given.get("sample")
    settings = {n: value for n, value in given.items() if n not in ("sample", *TABLE_OPTIONS)}
    prepared: Sequence[Prepared] = ()
    if paths:
        if sample:
            raise Refusal("Give a sample or input files, not both.")
        columns = {name: str(value) for name, value in given.items() if name in TABLE_OPTIONS}
        prepared = prepare(declared_table(found), read_files(paths), columns, COMMAND_LINE)
        scenario = Scenario(found, tuple(item.file for item in prepared))
    elif str(job) in catalog.built_ins():
        scenario = catalog.built_in(str(job)).scenario(str(sample or ""))
    else:
        raise Refusal(f"{job} has no sample. Name the files that it should read.")
    notes = [note for item in prepared for note in item.notes()]
    return replace(scenario, settings=options.apply(scenario.settings, settings)), notes


def load_job(job: PathLike) -> Job:
    path = Path(job)
    if str(job) in catalog.built_ins() or not (path.suffix or path.is_file()):
        return catalog.built_in(str(job)).job
    return Job(path.stem, as_utf8(_read(path, COMMAND_LINE.input_bytes)).decode("utf-8-sig"))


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


def read_files(paths: Sequence[PathLike]) -> list[Upload]:
    files, room = [], COMMAND_LINE.input_bytes
    for name, path in list_files(paths).items():
        files.append(Upload(name, _read(path, room)))
        room -= len(files[-1].data)
    return files


def _read(path: Path, room: int) -> bytes:
    try:
        with path.open("rb") as file:
            too_large = os.fstat(file.fileno()).st_size > room
            data = b"" if too_large else file.read(room + 1)
    except OSError as error:
        raise Refusal(f"Cannot read {path}: {error.strerror}.") from None
    if too_large or len(data) > room:
        raise COMMAND_LINE.too_large(str(path))
    return data
