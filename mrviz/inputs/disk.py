"""Input files named by a path, for the command line and for notebooks."""

import os
from collections.abc import Sequence
from pathlib import Path

from mrviz.engine.split import is_hidden
from mrviz.inputs.upload import Upload
from mrviz.model.limits import COMMAND_LINE, Refusal

PathLike = str | os.PathLike[str]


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
        files.append(Upload(name, read_file(path, room)))
        room -= len(files[-1].data)
    return files


def read_file(path: Path, room: int) -> bytes:
    try:
        with path.open("rb") as file:
            too_large = os.fstat(file.fileno()).st_size > room
            data = b"" if too_large else file.read(room + 1)
    except OSError as error:
        raise Refusal(f"Cannot read {path}: {error.strerror}.") from None
    if too_large or len(data) > room:
        raise COMMAND_LINE.too_large(str(path))
    return data
