"""Gets Pyodide, which is Python compiled for browsers. One version is pinned by its hashes."""

import shutil
import subprocess
import tarfile
import zlib
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory

from mrviz.model.limits import Refusal
from mrviz.runners.sandbox.build import cache_folder

VERSION = "314.0.8"
HASHES = {
    "pyodide.mjs": "1bb8cc14f9405aaa7cd4e00c12edd0a8539de9cc026618d6ee5a9663f367dc70",
    "pyodide.asm.mjs": "22514b8be6980e28a02c8b1d6387ce8dfe666fc4edf8d547cff5dce29ff4d972",
    "pyodide.asm.wasm": "e14d49ceca9b4a0e274ea918f3a898de2d3880b6e5573a6cfe1a2267ecc70329",
    "python_stdlib.zip": "2bd3394a145bfbbe5bbc9d9d6ab9136abbb986c6fef6c142b3a2962227aa5c28",
    "pyodide-lock.json": "5dc2fc119108bc148c7457dc86e7675b5c87e1cafd420b9c34c1eaef7b36c010",
}
NOTICE = (
    f"Pyodide {VERSION}, unchanged, is under the Mozilla Public License 2.0. Its source is at "
    "https://github.com/pyodide/pyodide. The Python in it is under the PSF License."
)
_ARCHIVE = f"pyodide-{VERSION}.tgz"
_HOW_TO_GET_IT = (
    f"On any computer that has Node.js and a network, run: npm pack pyodide@{VERSION}\n"
    f"That saves {_ARCHIVE}. Then give this command: --runtime {_ARCHIVE}"
)


def files(runtime: Path | None) -> dict[str, bytes]:
    """Read Pyodide's files from an archive or a folder, or else from the cache or from npm."""
    if runtime:
        return _read(runtime)
    kept = cache_folder() / _ARCHIVE
    try:
        return _read(kept)
    except Refusal:  # it has not been downloaded yet, or it is damaged
        _download(kept)
        return _read(kept)


def _download(target: Path) -> None:
    if not (npm := shutil.which("npm")):
        raise Refusal(
            "The site needs Pyodide, which runs Python in a browser. It comes through npm, which "
            f"is not installed here.\n{_HOW_TO_GET_IT}"
        )
    target.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=target.parent) as folder:
        command = [npm, "pack", f"pyodide@{VERSION}", "--ignore-scripts", "--loglevel=error"]
        done = subprocess.run(command, cwd=folder, capture_output=True, errors="replace")
        if done.returncode:
            cause = done.stderr.strip().partition("\n")[0]
            raise Refusal(f"npm could not download Pyodide. It said: {cause}\n{_HOW_TO_GET_IT}")
        Path(folder, _ARCHIVE).replace(target)


def _read(source: Path) -> dict[str, bytes]:
    found = _in_folder(source) if source.is_dir() else _in_archive(source)
    for name, wanted in HASHES.items():
        if sha256(found.get(name, b"")).hexdigest() != wanted:
            fault = f"its {name} is different" if name in found else f"it has no {name}"
            raise Refusal(f"{source} is not Pyodide {VERSION}: {fault}.\n{_HOW_TO_GET_IT}")
    return {name: found[name] for name in HASHES}


def _in_folder(folder: Path) -> dict[str, bytes]:
    """Read the files from a folder, or from one folder down, where an unpacked archive has them."""
    paths = (path for name in HASHES for path in (*folder.glob(f"*/{name}"), *folder.glob(name)))
    return {path.name: path.read_bytes() for path in paths}


def _in_archive(path: Path) -> dict[str, bytes]:
    found = {}
    try:
        with tarfile.open(path) as archive:
            for member in archive:
                name = member.name.rpartition("/")[2]
                if name in HASHES and (file := archive.extractfile(member)):
                    found[name] = file.read()
    except FileNotFoundError:
        raise Refusal(f"There is no file or folder {path}.\n{_HOW_TO_GET_IT}") from None
    except (tarfile.TarError, EOFError, OSError, zlib.error):
        raise Refusal(f"{path} is not a whole .tgz archive.\n{_HOW_TO_GET_IT}") from None
    return found
