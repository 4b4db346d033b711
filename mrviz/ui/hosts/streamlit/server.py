"""Starts the app's server, for the `mrviz` command and for `streamlit run app.py`.

Streamlit is imported where it is used, because Windows on ARM installs mrviz without it.
"""

import os
import signal
import socket
import sys
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import partial
from importlib.util import find_spec
from ipaddress import ip_address
from operator import itemgetter
from pathlib import Path
from typing import TypeVar

import psutil

from mrviz.jobs import catalog
from mrviz.model.limits import Refusal
from mrviz.teach.course import OWN_LESSONS, read_folder
from mrviz.teach.exercise_file import OWN_EXERCISES, own_exercises
from mrviz.teach.lecture import own_lectures
from mrviz.ui.compute.requests import ReadLesson, Request, SolveExercise
from mrviz.ui.compute.results import Results
from mrviz.ui.hosts.streamlit import runner, work_queue

T = TypeVar("T")
_VIRTUAL = ("docker", "br-", "veth", "virbr", "vmnet", "vEthernet", "utun")  # networks' names
_NO_STREAMLIT = (
    "The app needs Streamlit, which is not installed. In the mrviz folder, run: "
    'pip install ".[app]". On Windows on ARM, do that in the x64 build of Python.'
)


def start(
    host: str,
    port: int | None,
    opens_browser: bool,
    lessons: Path | None,
    exercises: Path | None = None,
) -> None:
    if find_spec("streamlit") is None:
        raise Refusal(_NO_STREAMLIT)
    from streamlit.web import cli as streamlit

    if exercises:
        os.environ[OWN_EXERCISES] = str(exercises.resolve())
        threading.Thread(target=_vet_exercises, daemon=True).start()
    if lessons:
        os.environ[OWN_LESSONS] = str(lessons.resolve())
        # Reading a lesson runs it, which may have to wait for the sandbox to be built.
        threading.Thread(target=_report_problems, args=[lessons], daemon=True).start()
    work_queue.warm_up()
    flags = [f"--server.address={host}", f"--browser.serverAddress={address_for(host)}"]
    flags += [f"--server.port={port}"] if port else []
    flags += [] if opens_browser else ["--server.headless=true"]
    # Once the server has shut down for a signal, it raises that signal again. That is no error.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: sys.exit())
    streamlit.main(["run", str(catalog.HOME / "app.py"), *flags], prog_name="streamlit")


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    """Keep Streamlit off the internet, and open the browser. This runs before the first request."""
    from streamlit import cli_util, config, net_util
    from streamlit.web.server.server_util import get_url

    from mrviz.ui.hosts.streamlit import rerun  # noqa: F401 (loaded now, while no class waits)

    # When a page from another site tries to connect, Streamlit asks the internet for this machine's
    # address, to compare the two. No option turns that off.
    vars(net_util).update(get_external_ip=lambda: None, get_internal_ip=lambda: None)
    if not config.get_option("server.headless"):  # for an `st.App`, Streamlit opens none itself
        cli_util.open_browser(get_url(config.get_option("browser.serverAddress")))
    yield


def address_for(host: str) -> str:
    """The address to announce. One that stands for every network is of no use to a student."""
    if host not in ("0.0.0.0", "::"):
        return "localhost" if host == "127.0.0.1" else host
    working = {name for name, state in psutil.net_if_stats().items() if state.isup}
    addresses = [
        (name.startswith(_VIRTUAL), one.address)
        for name, each in psutil.net_if_addrs().items()
        for one in each
        if name in working and one.family == socket.AF_INET and not _is_local(one.address)
    ]
    return min(addresses, key=itemgetter(0), default=(False, "localhost"))[1]


def _is_local(address: str) -> bool:
    return ip_address(address).is_loopback or ip_address(address).is_link_local


def _cached(request: Request[T]) -> T:
    """Compute a request, and leave its result in the cache for the first user who needs it."""
    results = Results(runner.cache)
    results.fill(request, partial(runner.compute, work_queue.QueueClient()))
    return results.get(request)


def _report_problems(folder: Path) -> None:
    problems = read_folder(folder, lambda file, data: _cached(ReadLesson(file, data)))[1]
    problems += own_lectures(folder)[1]
    sys.stderr.writelines(f"mrviz: {problem}\n" for problem in problems)


def _vet_exercises() -> None:
    found, problems = own_exercises()
    sys.stderr.writelines(f"mrviz: {problem}\n" for problem in problems)
    for exercise in found.values():
        with suppress(Refusal):  # the request has printed it
            _cached(SolveExercise(exercise))
