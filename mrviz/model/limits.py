"""The limits on input, time and memory, and the errors for work that cannot be done."""

import sys
from dataclasses import dataclass

MB = 1_000_000
MAX_REDUCERS = 64
MAX_JOB_CHARACTERS = 50_000
MAX_PRINTED_CHARACTERS = 20_000
MAX_NESTING = 100  # of tuples, lists and dicts in one key or value
MAX_ROUNDS = 200
MAX_MACHINES = 26
MAX_SLOTS = 16
MAX_SLOWDOWN = 100
SCRIPT_OUTPUT_BYTES = 400 * MB  # from one start of a Streaming program
SCRIPT_LOG_BYTES = 4_000 * MB  # on its standard error, of which little is kept


class Refusal(ValueError):
    """Input or settings that cannot be run. The message names the cause, for the user."""


class TransientError(Refusal):
    """The machine could not do the work this time. The job and its input are not at fault."""


@dataclass(frozen=True)
class Limits:
    input_bytes: int
    splits: int
    pairs: int  # written in one stage
    # One call may write this many pairs more than it has characters or values to read.
    # That stops an endless loop long before it fills the memory.
    pairs_per_call: int = 1_000_000
    lines: int = 25_000_000
    segments: int = 2_000_000  # the most that the option spill-every may lead to
    pairs_in_all_rounds: int = 50_000_000
    halt_at: int | None = None  # stop at the pair with this number, to find the line that wrote it

    def too_large(self, name: str) -> Refusal:
        return Refusal(
            f"{name} takes the input past {self.input_bytes // MB} MB, unpacked, which is the "
            "limit. Use a part of it, or run it with mrviz run --engine spark, which has no limit."
        )


COMMAND_LINE = Limits(input_bytes=100 * MB, splits=10_000, pairs=25_000_000)
# A whole class shares a server's memory.
SERVER = Limits(
    input_bytes=20 * MB,
    splits=2_000,
    pairs=3_000_000,
    lines=3_000_000,
    segments=400_000,
    pairs_in_all_rounds=6_000_000,
)
# On the site a phone may do the work, in a Python that is several times slower.
SITE = Limits(
    input_bytes=2 * MB,
    splits=2_000,
    pairs=1_000_000,
    lines=1_000_000,
    segments=100_000,
    pairs_in_all_rounds=2_000_000,
)
APP = SITE if sys.platform == "emscripten" else SERVER

SANDBOX_SECONDS = 4
MOST_SANDBOX_SECONDS = 60  # that an exercise may give a run
SANDBOX_BYTES = 256 * MB
SANDBOX_PAIRS = 1_000_000
SANDBOX_PAIRS_PER_CALL = 250_000  # so that an endless writer stops within a second
SANDBOX_TRACE_CHARACTERS = 64 * MB

# The sizes of a server's caches, and the limits on its worker processes.
SMALL_RUNS_BYTES = 100 * MB
LARGE_RUNS_BYTES = 400 * MB
PREPARED_INPUT_BYTES = 80 * MB
MOST_WORKERS = 5  # or one more than the machine has cores, if that is fewer
WORKER_BYTES = 1500 * MB
WORKER_SECONDS = 120  # of processor time
DOWNLOAD_SECONDS = 600  # an exported page takes up to 18 runs

LINK_CHARACTERS = 8_000  # what web servers and proxies commonly accept
TABLE_CELLS = 5_000_000
