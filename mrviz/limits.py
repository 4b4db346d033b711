"""How much mrviz takes on, and the error for what it will not or cannot do."""

from dataclasses import dataclass

MB = 1_000_000
MAX_REDUCERS = 64
MAX_JOB_CHARACTERS = 50_000
MAX_PRINTED_CHARACTERS = 20_000


class Refusal(ValueError):
    """Input or settings that cannot be run. The message names the cause, for the user."""


@dataclass(frozen=True)
class Limits:
    input_bytes: int
    splits: int
    pairs: int


COMMAND_LINE = Limits(input_bytes=100 * MB, splits=10_000, pairs=25_000_000)
# A whole class shares the app's memory.
APP = Limits(input_bytes=20 * MB, splits=2_000, pairs=3_000_000)
