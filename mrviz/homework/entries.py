"""Lists a folder or a zip as a tree of entries. A file is read on demand, and only into memory."""

import io
import re
import stat
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePath, PurePosixPath
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from mrviz.inputs.disk import read_file
from mrviz.model.limits import MB, Refusal

MAX_DOWNLOAD_BYTES = 1_000 * MB  # unpacked
_MAX_DEPTH = 20  # of folders in folders
_CLUTTER = re.compile(
    r"\..*|~\$.*|__MACOSX|__pycache__|Thumbs\.db|desktop\.ini|site-packages|venv|node_modules"
)
_ZIP_ERRORS = (BadZipFile, EOFError, OSError, RuntimeError, ValueError, zlib.error)
_ENCRYPTED, _NAME_IS_UTF8 = 0x1, 0x800  # flags of a zip's member
_LINK = "It is a link to another file."  # which could be the solution, or another student's work


@dataclass(frozen=True, eq=False)
class Entry:
    """A file or a folder, on disk or in a zip."""

    path: PurePath
    children: "tuple[Entry, ...] | None" = None  # a file has None
    size: int = 0
    read: Callable[[], bytes] = bytes  # it may refuse
    problem: str = ""  # why it cannot be read
    own_name: str = ""  # the student's name for it, if a platform gave it another

    @property
    def name(self) -> str:
        return self.own_name or self.path.name

    @property
    def is_folder(self) -> bool:
        return self.children is not None

    @property
    def suffix(self) -> str:
        return "" if self.is_folder else self.path.suffix.lower()

    def files(self) -> Iterator["Entry"]:
        """Yield this file, or all the files below this folder."""
        if self.children is None:
            yield self
        for child in self.children or ():
            yield from child.files()


def is_clutter(name: str) -> bool:
    """Whether a file or a folder is hidden, or is one that a system or a tool leaves behind."""
    return bool(_CLUTTER.fullmatch(name))


def from_disk(path: Path, is_skipped: Callable[[Path], bool], depth: int = 0) -> Entry:
    """List a file, or a folder with all that is in it but clutter and skipped files."""
    try:
        if path.is_symlink():
            return Entry(path, problem=_LINK)
        if path.is_file():
            size = path.stat().st_size
            return Entry(path, size=size, read=partial(read_file, path, size))
        if not path.is_dir() or depth > _MAX_DEPTH:
            return Entry(path, problem="It is not a plain file, or it lies in too many folders.")
        kept = [p for p in sorted(path.iterdir()) if not is_clutter(p.name) and not is_skipped(p)]
        return Entry(path, tuple(from_disk(one, is_skipped, depth + 1) for one in kept))
    except OSError as error:
        return Entry(path, problem=f"{error.strerror}.")


def opened_zip(packed: Entry, room: int) -> Entry:
    """List a zip as a folder. Refuse if it is damaged, or unpacks to more than `room` bytes."""
    if packed.problem:
        raise Refusal(f"{packed.name} was not read. {packed.problem}")
    try:
        archive = ZipFile(
            packed.path if isinstance(packed.path, Path) else io.BytesIO(packed.read())
        )
    except _ZIP_ERRORS:
        raise Refusal(f"{packed.name} is damaged, or is not a zip.") from None
    if sum(member.file_size for member in archive.infolist()) > room:
        raise Refusal(f"{packed.name} unpacks to more than {room // MB:,} MB, which is the limit.")
    members = [(_parts(member), member) for member in archive.infolist()]
    folder = _folder(PurePosixPath(packed.path.as_posix()), archive, members)
    return replace(folder, own_name=packed.name)


def _parts(member: ZipInfo) -> list[str]:
    """Split a member's name into its folders and its own name. A folder's own name is ""."""
    name = member.filename
    if not member.flag_bits & _NAME_IS_UTF8:
        try:
            name = name.encode("cp437").decode()  # macOS writes UTF-8 and does not say so
        except UnicodeError:
            name = member.filename
    *folders, own = re.split(r"[/\\]", name, maxsplit=_MAX_DEPTH)
    return [*(folder for folder in folders if folder not in ("", ".", "..")), own]


def _folder(path: PurePath, archive: ZipFile, members: list[tuple[list[str], ZipInfo]]) -> Entry:
    files, folders = [], defaultdict(list)
    for (name, *rest), member in members:
        if name and not is_clutter(name):
            if rest:
                folders[name].append((rest, member))
            else:
                files.append(_file(path / name, archive, member))
    children = files + [_folder(path / name, archive, inside) for name, inside in folders.items()]
    return Entry(path, tuple(sorted(children, key=lambda child: child.name)))


def _file(path: PurePath, archive: ZipFile, member: ZipInfo) -> Entry:
    def read() -> bytes:
        try:
            with archive.open(member) as file:
                return file.read(member.file_size)  # no more is unpacked, even if the size is false
        except _ZIP_ERRORS:
            raise Refusal(f"{path.name} is damaged in its zip.") from None

    if stat.S_ISLNK(member.external_attr >> 16):
        return Entry(path, problem=_LINK)
    if member.flag_bits & _ENCRYPTED:
        return Entry(path, problem="It needs a password.")
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # zipfile bounds only these two
        return Entry(path, problem="It is packed by an unusual method. Unpack the zip first.")
    return Entry(path, size=member.file_size, read=read)
