"""The sandbox's runtime on the site. The guest itself is in web/guest.js."""

from typing import Protocol

from mrviz.model.failure import Failure, JobFailed, Kind
from mrviz.runners.sandbox.request import Request
from mrviz.ui.state.saved_state import digest


class GuestNeeded(BaseException):
    """The guest has not been started. That cannot be waited for in the middle of a computation.

    This is no Exception, so that nothing takes it for a job's failure.
    """


class Outcome(Protocol):
    reply: str  # empty if the guest had to be ended
    kind: Kind  # of the failure, if the job was stopped or ended


class Guest(Protocol):
    """The object that web/worker.js gives to Python."""

    def run(self, request: str, seconds: float, name: str) -> Outcome | None:
        """Run an encoded request, or return None if the guest has not been started.

        `name` stands for the scenario, so that one which has hung the worker is not run again.
        """


class BrowserRuntime:
    def __init__(self, guest: Guest) -> None:
        self._guest = guest

    def run(self, request: Request) -> tuple[str, Kind]:
        name = digest(request.scenario)
        outcome = self._guest.run(request.encode(), request.seconds, name)
        if outcome is None:
            raise GuestNeeded
        if not outcome.reply:
            raise JobFailed(Failure(outcome.kind))
        return outcome.reply, outcome.kind

    def require_memory(self) -> None:
        """Do nothing, because the guest got all its memory when it started."""
