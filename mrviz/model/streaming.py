"""A job for Hadoop Streaming, whose mapper and reducer are programs that read and print lines.

In the app and in a job file, the programs are Python scripts in one text. job_text.py has its form.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

from mrviz.model.job_text import SCRIPT_NAME, Section, joined, sections_in

PARTS = ("mapper", "combiner", "reducer")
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


def joined_scripts(scripts: Mapping[str, str]) -> str:
    """Join scripts into the text of one job, each under a heading with its name."""
    return joined(scripts, "Streaming")


@lru_cache(maxsize=64)
def script_rounds(source: str) -> tuple[Mapping[str, Section], ...]:
    """Return each round's scripts by part, or nothing if the job is not a Streaming job.

    The rounds come in the order of the numbers in the scripts' names. No number comes first.
    """
    rounds: dict[int, dict[str, Section]] = {}
    for section in sections_in(source):
        if section.kind == "Streaming" and (name := re.fullmatch(SCRIPT_NAME, section.name)):
            rounds.setdefault(int(name["round"] or -1), {})[part_named(name["part"])] = section
    return tuple(rounds[number] for number in sorted(rounds))
