"""Saves the files of marks. That loses neither an earlier file nor the new marks."""

import re
import shutil
import tempfile
from collections.abc import Mapping
from itertools import count
from pathlib import Path

from mrviz.cli import output
from mrviz.homework.entries import is_clutter
from mrviz.homework.feedback import FILE_ENDING
from mrviz.model.limits import Refusal


def refuse_if_unwritable(target: Path) -> None:
    """Find out before the marking that the file is open in Excel, or may not be written."""
    output.refuse_a_lost_file(target)
    if target.exists() and not target.is_file():  # such as /dev/stdout
        return
    try:
        tempfile.TemporaryFile(dir=target.resolve().parent).close()
        if target.exists():
            target.open("r+b").close()
    except OSError as error:
        raise Refusal(
            f"Cannot write {target}: {error.strerror}. If it is open in a spreadsheet, close it "
            "there. Or name another file."
        ) from None


def save(data: bytes, target: Path) -> None:
    """Write the marks to the target. If that fails, write them beside it, or else print them."""
    try:
        _keep_the_old_file(target, data)
        output.write_file(target, data)
    except Refusal as refusal:
        try:
            output.write_file(other := _unused_name(target, "new"), data)
        except Refusal:
            output.show(data.decode("utf-8-sig"))
            raise Refusal(f"{refusal} The marks were printed instead.") from None
        raise Refusal(f"{refusal} The marks are in {other} instead.") from None


def _keep_the_old_file(target: Path, new: bytes) -> None:
    """The teacher may have edited it, so it is copied unless it holds just the new marks."""
    try:
        old = target.read_bytes() if target.is_file() else b""
    except OSError as error:
        raise Refusal(f"Cannot use {target}: {error.strerror}.") from None
    if old and old != new:
        output.write_file(copy := _unused_name(target, "old"), old)
        output.tell(f"mrviz: The earlier {target.name} is kept as {copy}.")


def _unused_name(target: Path, age: str) -> Path:
    names = (target.with_stem(f"{target.stem}-{age}-{n}") for n in count(1))
    return next(name for name in names if not name.exists())


def holds_marks(path: Path, target: Path) -> bool:
    """Whether a path is the target, or one of the files that `save` puts beside it."""
    name = rf"{re.escape(target.stem)}(-(old|new)-\d+)?{re.escape(target.suffix)}"
    return path.parent.resolve() == target.parent.resolve() and bool(re.fullmatch(name, path.name))


def refuse_a_folder_with_other_files(folder: Path) -> None:
    """Allow a new folder, or one that holds only feedback, so that all in it is safe to send."""
    if folder.is_dir():
        names = (path.name for path in folder.iterdir() if not is_clutter(path.name))
        if all(name.endswith(FILE_ENDING) for name in names):
            return
    output.refuse_a_used_folder(folder)


def save_feedback(files: Mapping[str, str], folder: Path) -> None:
    """Write the feedback. Earlier feedback that differs is moved to a folder beside this one."""
    new = {name: text.encode("utf-8", "replace") for name, text in files.items()}
    old = {path.name: path.read_bytes() for path in folder.glob(f"*{FILE_ENDING}")}
    if changed := [name for name in old if old[name] != new.get(name)]:
        (kept := _unused_name(folder.resolve(), "old")).mkdir()
        for name in changed:
            shutil.move(folder / name, kept / name)
        output.tell(f"mrviz: The earlier feedback that differs is kept in {kept}.")
    folder.mkdir(parents=True, exist_ok=True)
    for name, data in new.items():
        output.write_file(folder / name, data)
