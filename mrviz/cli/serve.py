"""`mrviz` with no command: serve the app."""

import argparse
import os
import sys
import threading
from pathlib import Path

from streamlit.web import cli as streamlit

from mrviz.jobs import catalog
from mrviz.model.limits import Refusal
from mrviz.teach.course import OWN_LESSONS, read_folder

# This loads pandas and Altair, which takes seconds. Better now than while a class waits.
from mrviz.ui import door, runs


def serve(args: argparse.Namespace) -> int:
    if args.port is not None and not 0 < args.port < 65536:
        raise Refusal(f"The port must be from 1 to 65535, not {args.port}.")
    if args.lessons:
        if not args.lessons.is_dir():
            raise Refusal(f"{args.lessons} is not a folder.")
        os.environ[OWN_LESSONS] = str(args.lessons.resolve())
        # Reading a lesson runs it, which may have to wait for the sandbox to be built.
        threading.Thread(target=_report_problems, args=[args.lessons], daemon=True).start()
    door.get_ready()
    flags = [f"--server.address={args.host}"]
    flags += [f"--server.port={args.port}"] if args.port else []
    flags += ["--server.headless=true"] if args.no_browser else []
    streamlit.main(["run", str(catalog.HOME / "app.py"), *flags], prog_name="streamlit")
    return 0


def _report_problems(folder: Path) -> None:
    problems = read_folder(folder, runs.own_lesson)[1]
    sys.stderr.writelines(f"mrviz: {problem}\n" for problem in problems)
