"""The paths that Spark should read."""

import gzip
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from zlib import error as ZlibError

from mrviz.engine.split import can_split, is_hidden
from mrviz.inputs.disk import list_files, read_files
from mrviz.inputs.prepare import declared_table, prepare
from mrviz.inputs.upload import Upload
from mrviz.model.limits import COMMAND_LINE, MB, Refusal
from mrviz.model.scenario import InputFile, Job


def written(files: Sequence[InputFile], scratch: Path) -> dict[str, str]:
    """Put files where Spark can read them. Returns each one's path, by the name the job sees."""
    paths = {}
    for file in files:
        path = scratch / f"{len(list(scratch.iterdir()))}{'' if can_split(file.name) else '.gz'}"
        path.write_bytes(file.data if can_split(file.name) else gzip.compress(file.data))
        paths[file.name] = _as_pattern(path)
    return paths


def readable(
    job: Job, paths: Sequence[str], chosen: Mapping[str, str], scratch: Path
) -> tuple[dict[str, str], list[str]]:
    """Spark reads UTF-8 lines in place. Any other file is converted first, with a note."""
    found = {url.rpartition("/")[2]: url for url in paths if "://" in url}
    local = [path for path in paths if "://" not in path]
    table, notes = declared_table(job), []
    for name, path in (list_files(local) if local else {}).items():
        if is_hidden(name):
            continue
        if _starts_as_lines(table, path, chosen):
            found[name] = _as_pattern(path)
        else:
            upload = Upload(name, read_files([path])[0].data)
            (item,) = prepare(table, [upload], chosen, COMMAND_LINE)
            found |= written([item.file], scratch)
            notes += item.notes()
    return found, notes


def _starts_as_lines(table: str | None, path: Path, chosen: Mapping[str, str]) -> bool:
    with suppress(OSError, EOFError, ZlibError, Refusal):
        with path.open("rb") if can_split(path.name) else gzip.open(path) as file:
            start = file.read(MB)
        if len(start) == MB:
            start = start[: max(start.rfind(b"\n"), start.rfind(b" ")) + 1]
        (item,) = prepare(table, [Upload("start", start)], chosen, COMMAND_LINE)
        return item.file.data == start
    return False


def _as_pattern(path: Path) -> str:
    """Hadoop reads a path as a list of glob patterns."""
    special = {character: f"\\{character}" for character in "[]{}*?"} | {",": r"{\,}"}
    return "file:" + path.resolve().as_posix().translate(str.maketrans(special))
