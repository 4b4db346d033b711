"""Starts the app's server, for the `mrviz` command."""

import os
import sys
import threading
from pathlib import Path

from streamlit.web import cli as streamlit

from mrviz.jobs import catalog
from mrviz.teach.course import OWN_LESSONS, read_folder

# This loads pandas and Altair, which takes seconds. Better now than while a class waits.
from mrviz.ui import door, runs


def start(host: str, port: int | None, opens_browser: bool, lessons: Path | None) -> None:
    if lessons:
        os.environ[OWN_LESSONS] = str(lessons.resolve())
        # Reading a lesson runs it, which may have to wait for the sandbox to be built.
        threading.Thread(target=_report_problems, args=[lessons], daemon=True).start()
    door.get_ready()
    flags = [f"--server.address={host}"]
    flags += [f"--server.port={port}"] if port else []
    flags += [] if opens_browser else ["--server.headless=true"]
    streamlit.main(["run", str(catalog.HOME / "app.py"), *flags], prog_name="streamlit")


def _report_problems(folder: Path) -> None:
    problems = read_folder(folder, runs.own_lesson)[1]
    sys.stderr.writelines(f"mrviz: {problem}\n" for problem in problems)
