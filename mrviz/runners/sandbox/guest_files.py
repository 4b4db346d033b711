"""Lists the Python files that the guest is made of."""

from functools import cache
from pathlib import Path

_HERE = Path(__file__).parent
_PACKAGE = _HERE.parents[1]
_RUNNER_FILES = (
    "runners/__init__.py",
    "runners/key_queries.py",
    "runners/instrumented_job.py",
    "runners/map_reruns.py",
    "runners/replay/*.py",
)
_PACKAGE_FILES = ("helpers.py", "model/*.py", "engine/**/*.py", *_RUNNER_FILES)
_SANDBOX_FILES = ("__init__.py", "modules.py", "request.py", "guest/*.py")


@cache
def guest_files() -> dict[str, bytes]:
    """Read the guest's files, by the path that each has inside the guest."""
    paths = [path for pattern in _PACKAGE_FILES for path in _PACKAGE.glob(pattern)]
    paths += [path for pattern in _SANDBOX_FILES for path in _HERE.glob(pattern)]
    files = {f"mrviz/{path.relative_to(_PACKAGE).as_posix()}": path for path in paths}
    files["mmh3.py"] = _HERE / "murmur3.py"
    files["mrviz/__init__.py"] = _HERE / "guest" / "mrviz_init.py"
    return {name: files[name].read_bytes() for name in sorted(files)}
