"""Builds the sandbox once, offline, and keeps it in the user's cache folder.

The build takes half a minute and 500 MB, so it runs as a process of its own: python -m this module.
"""

import os
import platform
import shutil
import subprocess
import sys
from contextlib import suppress
from functools import cache
from hashlib import sha256
from importlib import import_module
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING

from filelock import FileLock
from platformdirs import user_cache_path

from mrviz.model.limits import TransientError
from mrviz.runners.sandbox.guest_files import guest_files

if TYPE_CHECKING:  # it may not be installed, and all but the sandbox must work without it
    from wasmtime import Engine, component

WASM_STACK = 2 << 20  # bytes, which is the most that wasmtime allows
_HERE = Path(__file__).parent
_PACKAGE = _HERE.parents[1]
_BUILDS_KEPT = 3  # several installations of mrviz may share the folder


def _tool_versions() -> list[str]:
    """Return the versions of the two packages that the sandbox needs, or refuse without them."""
    versions = []
    for package in ("componentize-py", "wasmtime"):
        try:
            import_module(package.replace("-", "_"))
            versions.append(version(package))
        except (ImportError, OSError, RuntimeError) as error:
            raise TransientError(
                "This needs the sandbox, where new jobs run safely. The sandbox needs the Python "
                f"package {package}, which this machine cannot load ({error}). Try "
                f"“pip install {package}”. On Windows on ARM, use the x64 build of Python. "
                "The built-in jobs work without the sandbox, and so does “mrviz run”."
            ) from None
    return versions


def engine() -> "Engine":
    from wasmtime import Config, Engine

    config = Config()
    config.epoch_interruption = True
    config.max_wasm_stack = WASM_STACK
    return Engine(config)


def _sources() -> dict[str, bytes]:
    return guest_files() | {"world.wit": (_HERE / "world.wit").read_bytes()}


@cache
def _name() -> str:
    """Name the build by a hash of its sources, its tools and the platform."""
    tools = _tool_versions(), sys.platform, platform.machine()
    made_of = repr((_sources(), tools, Path(__file__).read_bytes()))
    return f"sandbox-{sha256(made_of.encode()).hexdigest()[:16]}.cwasm"


def cache_folder() -> Path:
    return user_cache_path("mrviz")


def _path() -> Path:
    return cache_folder() / _name()


def is_built() -> bool:
    return _path().exists()


def ensure() -> None:
    """Build the sandbox if it is not built. If another process is building it, wait for that."""
    if not is_built():
        command = [sys.executable, "-P", "-m", __name__]  # -P: not from the user's current folder
        here = {"PYTHONPATH": os.pathsep.join([str(_PACKAGE.parent), *filter(None, sys.path)])}
        done = subprocess.run(command, env=os.environ | here, capture_output=True, text=True)
        if not is_built():
            cause = done.stderr.strip().rpartition("\n")[2] or "The build was cut off."
            raise TransientError(f"The sandbox could not be built in {cache_folder()}. {cause}")


def load(engine: "Engine", may_rebuild: bool = True) -> "component.Component":
    """Load the built sandbox. A damaged file is rebuilt, but not one that only cannot be mapped."""
    from wasmtime import WasmtimeError, component

    ensure()
    try:
        return component.Component.deserialize_file(engine, str(_path()))
    except WasmtimeError as error:
        if not may_rebuild or ("os error" in str(error) and _path().stat().st_size):
            raise cannot_start(error) from None
    _path().unlink(missing_ok=True)  # it is damaged, or was built for another machine's processor
    return load(engine, may_rebuild=False)


def cannot_start(error: Exception) -> TransientError:
    """Make the error for a sandbox that failed before any of the job's code ran."""
    cause = str(error).strip().rpartition("\n")[2].strip()
    return TransientError(
        "This machine could not start the sandbox, which is no fault of the job. The system said: "
        f"{cause}. If that is about memory, look for a limit such as “ulimit -v”. The sandbox "
        "reserves several GB of addresses, though it uses few of them."
    )


def _build() -> None:
    """Build in a scratch folder and then rename, so an interrupted build leaves nothing to load."""
    from wasmtime import component

    folder = cache_folder()
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / "build.lock"):
        if is_built():
            return
        for left_over in folder.glob("building-*"):
            shutil.rmtree(left_over, ignore_errors=True)
        scratch = folder / f"building-{os.getpid()}"
        for name, data in _sources().items():
            (scratch / name).parent.mkdir(parents=True, exist_ok=True)
            (scratch / name).write_bytes(data)
        _componentize(scratch)
        compiled = component.Component.from_file(engine(), str(scratch / "guest.wasm"))
        (scratch / "guest.cwasm").write_bytes(compiled.serialize())
        (scratch / "guest.cwasm").replace(_path())
        shutil.rmtree(scratch, ignore_errors=True)
        for old in sorted(folder.glob("*.cwasm"), key=os.path.getmtime)[:-_BUILDS_KEPT]:
            with suppress(OSError):  # on Windows, if it is in use
                old.unlink()


def _componentize(scratch: Path) -> None:
    # The tool adds the environment's packages to the guest's path, so it is shown an empty one.
    (scratch / "empty" / "lib" / "site-packages").mkdir(parents=True)
    tool = [sys.executable, "-P", "-c", "import componentize_py; componentize_py.script()"]
    what = ["-d", "world.wit", "-w", "sandbox", "componentize", "-o", "guest.wasm"]
    done = subprocess.run(
        [*tool, *what, f"{__package__}.guest.main"],
        cwd=scratch,
        env=os.environ | {"VIRTUAL_ENV": str(scratch / "empty")},
    )
    if done.returncode:
        sys.exit(done.returncode)


if __name__ == "__main__":
    if hasattr(os, "nice"):
        os.nice(10)  # a server may be showing its first pages
    try:
        _build()
    except OSError as error:
        sys.exit(f"{error.strerror}.")
