"""Builds the static site and serves it, for its tests and the benchmark."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from driving import Server, free_port, wait_for_port


def build_site(folder: Path, *flags: str) -> None:
    """Runs `mrviz site`: that of an installed wheel, if MRVIZ_INSTALLED names its folder."""
    command = [sys.executable, "-m", "mrviz", "site", f"--output={folder}", *flags]
    subprocess.run(command, check=True, cwd=os.environ.get("MRVIZ_INSTALLED"))


@contextmanager
def serve_files(folder: Path, port: int = 0) -> Iterator[Server]:
    """Runs `python -m http.server`, which sends no special header and compresses nothing."""
    port = port or free_port()
    command = [sys.executable, "-m", "http.server", "--bind=127.0.0.1", str(port)]
    quiet = subprocess.DEVNULL
    process = subprocess.Popen(command, cwd=folder, stdout=quiet, stderr=quiet)
    try:
        wait_for_port(port)
        yield Server(f"http://127.0.0.1:{port}", process.pid, port)
    finally:
        process.terminate()
        process.wait()
