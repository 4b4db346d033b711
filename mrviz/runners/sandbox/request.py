"""The request that the host sends to the guest, and the host's answers to a tick."""

import base64
import pickle
import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from mrviz.model import limits
from mrviz.model.scenario import Scenario

# The answer to a tick is the number of steps until the next one, or one of these.
STOP = 0
EVERY_LINE = -1  # from now on, each line of the job is a step too, and the next tick is at once


@dataclass(frozen=True)
class Request:
    """Asks the guest to call `function(*arguments)`, which runs this scenario's job."""

    function: Callable[..., Any]
    arguments: tuple[Any, ...]
    scenario: Scenario
    seed: int  # for `random`, so that a run can be repeated
    host_version: tuple[int, int] = sys.version_info[:2]

    @property
    def seconds(self) -> float:
        """The limit on processor time."""
        return self.scenario.job.seconds or limits.SANDBOX_SECONDS

    def encode(self) -> str:
        """Pickle the request. Pickle is safe only towards the guest, so replies are JSON."""
        return base64.b64encode(pickle.dumps(self, protocol=5)).decode()


def decode_request(text: str) -> Request:
    request: Request = pickle.loads(base64.b64decode(text))
    return request
