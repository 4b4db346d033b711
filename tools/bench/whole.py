"""Times a whole process, start-up included."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

MRVIZ = [sys.executable, "-m", "mrviz"]
# A child starts with its parent's peak memory, so a small process has to be the parent.
_PARENT = """
import resource, subprocess, sys, time
began = time.perf_counter()
status = subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL).returncode
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
print(time.perf_counter() - began, peak / (1e6 if sys.platform == "darwin" else 1e6 / 1024), status)
"""


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float  # at the peak
    said: str  # on stderr


def cost(command: Iterable[object], status: int = 0) -> Cost:
    # An installed program has its bytecode, and madoop starts whichever python3 is on PATH.
    env = {name: text for name, text in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    env["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{env['PATH']}"
    call = [sys.executable, "-c", _PARENT, *map(str, command)]
    done = subprocess.run(call, capture_output=True, text=True, env=env, check=True)
    seconds, megabytes, ended = map(float, done.stdout.split())
    if ended != status:
        raise RuntimeError(f"{call[3:]} ended with status {ended:.0f}: {done.stderr}")
    return Cost(seconds, megabytes, done.stderr.strip())


@contextmanager
def scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder)


def saved(path: Path, lines: Iterable[str]) -> Path:
    path.parent.mkdir(exist_ok=True)
    path.write_bytes("".join(lines).encode())
    return path
