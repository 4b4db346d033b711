"""A job for Hadoop Streaming, whose mapper and reducer are programs that read and print lines.

In the app and in a job file, the programs are Python scripts in one text, each under a heading.
So a link, a draft or a lesson holds them as it holds any other job.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

PARTS = ("mapper", "combiner", "reducer")
_HEADING = re.compile(r"^# --- Streaming: (mapper|combiner|reducer)(?:\.py)? ---[ \t\r]*$", re.M)
Table = tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Streaming:
    """The options of a Hadoop Streaming command line."""

    properties: Table = ()  # from -D, under their current names
    variables: Table = ()  # from -cmdenv
    # For programs in any language, which run as processes. A job file's scripts need none.
    commands: Table = ()  # "mapper", "combiner" or "reducer", and its command
    shipped: Table = ()  # each file's name in a task's folder, and its path
    addresses: Table = ()  # each input file's name, and its URI
    output: str = "file:/output"  # the URI of the folder for the part files
    only_shipped: bool = False  # whether a task sees nothing but the shipped files, as on a cluster
    # Why this command would fail on a cluster. The last sentence of each reason is its fix.
    cluster_faults: tuple[str, ...] = ()

    def get(self, name: str, default: str = "") -> str:
        return dict(self.properties).get(name, default)

    @property
    def has_identity_mapper(self) -> bool:
        """Whether the command names no mapper, so that each line is written with its offset."""
        return bool(self.addresses) and "mapper" not in dict(self.commands)


def part_named(word: str) -> str:
    """Return the part that a word in a script's name stands for, such as "mapper" for "map"."""
    return next(part for part in PARTS if part.startswith(word))


def heading(name: str) -> str:
    return f"# --- Streaming: {name} ---"


def joined_scripts(scripts: Mapping[str, str]) -> str:
    """Join scripts into the text of one job, each under a heading with its name."""
    return "\n\n".join(f"{heading(name)}\n{text.rstrip()}\n" for name, text in scripts.items())


@lru_cache(maxsize=64)
def scripts_in(source: str) -> Mapping[str, str]:
    """Return the job's scripts by part, or nothing if it is not a Streaming job.

    Each script is padded with empty lines, so its line numbers are those of the whole job.
    """
    found = list(_HEADING.finditer(source))
    ends = [*(one.start() for one in found[1:]), len(source)]
    return {
        one[1]: "\n" * source.count("\n", 0, one.start()) + source[one.start() : end]
        for one, end in zip(found, ends)
    }


def script_location(source: str, line: int) -> str:
    """Describe a line of the job as in "line 3 of mapper.py", if it is in a script."""
    headings = (
        (source.count("\n", 0, one.start()) + 1, one[1]) for one in _HEADING.finditer(source)
    )
    locations = [f"line {line - start} of {part}.py" for start, part in headings if start < line]
    return locations[-1] if locations else ""
