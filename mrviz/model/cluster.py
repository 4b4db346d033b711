"""Describes the simulated cluster: its machines, and which of them are slow or die.

A cluster never changes a trace, so it is not part of a scenario. The command line and links both
use the option names that are defined here.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from string import ascii_uppercase
from typing import Any, TypeVar

from mrviz.model.limits import MAX_MACHINES, MAX_SLOTS, MAX_SLOWDOWN, Refusal
from mrviz.model.options import Option, choice, read, whole

T = TypeVar("T")
MachineFaults = tuple[tuple[str, float], ...]  # each machine's name, with a slowdown or a time
USUAL_TIMEOUT = 5  # seconds. Hadoop's is LONGEST_TIMEOUT
LONGEST_TIMEOUT = 600
_ON_OFF = {"on": True, "off": False}
_NUMBER = r"(\d{1,9}(?:\.\d{0,3})?|\.\d{1,3})"


@dataclass(frozen=True)
class Cluster:
    machines: int
    slots: int = 1  # on each machine. A slot runs one task at a time
    racks: int = 1
    replicas: int = 3  # of each block, or fewer if there are fewer machines
    slow: MachineFaults = ()
    kill: MachineFaults = ()
    speculation: bool = True
    slow_start: float = 0.05  # the share of the maps that must finish before reducers start
    new_replicas: bool = False  # whether the name node replaces the replicas of a dead machine
    timeout: int = USUAL_TIMEOUT  # how long a silence makes a machine, or the master, count as dead
    master_dies: float | None = None  # at this time
    recovery: bool = True  # whether a new master keeps the tasks that were done

    def __post_init__(self) -> None:
        most = {"machines": MAX_MACHINES, "slots": MAX_SLOTS, "racks": self.machines}
        for name, limit in (most | {"replicas": MAX_MACHINES, "timeout": LONGEST_TIMEOUT}).items():
            if not 1 <= getattr(self, name) <= limit:
                raise Refusal(f"{name} must be from 1 to {limit}, not {getattr(self, name)}.")
        if not 0 <= self.slow_start <= 1:
            raise Refusal(f"slow-start is a share from 0 to 1, not {self.slow_start:g}.")
        for machine, _ in (*self.slow, *self.kill):
            if machine not in self.names:
                known = (
                    f"machines are A to {self.names[-1]}" if self.machines > 1 else "only one is A"
                )
                raise Refusal(f"There is no machine {machine[:20]}. The {known}.")
        for machine, factor in self.slow:
            if not 1 <= factor <= MAX_SLOWDOWN:
                raise Refusal(
                    f"{machine} can be from 1 to {MAX_SLOWDOWN} times slower, not {factor:g}."
                )

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(ascii_uppercase[: self.machines])

    def rack_of(self, machine: int) -> int:
        return machine * self.racks // self.machines

    def undisturbed(self) -> "Cluster":
        """Return this cluster with no slow machine, and with no death."""
        return replace(self, slow=(), kill=(), master_dies=None)

    def resized(self, machines: int) -> "Cluster":
        """Change the number of machines, and drop the racks and faults that no longer fit."""
        names = ascii_uppercase[: max(machines, 0)]
        slow, kill = (
            tuple(one for one in each if one[0] in names) for each in (self.slow, self.kill)
        )
        racks = max(1, min(self.racks, machines))
        return replace(self, machines=machines, racks=racks, slow=slow, kill=kill)


def _fault_option(name: str, sign: str, form: str, about: str) -> Option:
    """Make the option for a list of faults, such as `A:4,B:2`."""

    def parse(text: str) -> MachineFaults:
        items = [
            re.fullmatch(rf"(\w+) *{sign} *{_NUMBER}s?", item.strip())
            for item in text.split(",")
            if item.strip()
        ]
        if not all(items):
            raise ValueError(text)
        found = sorted(
            ((item[1].upper(), _number(item[2])) for item in items if item), reverse=True
        )
        return tuple(sorted(dict(found).items()))  # keeps each machine's smallest number

    def show(faults: MachineFaults) -> str:
        return ",".join(f"{machine}{sign}{amount}" for machine, amount in faults)

    return Option(name, form, about, parse, show)


def _number(text: str) -> float:
    return int(number) if (number := float(text)).is_integer() else number


def _time_or_never(text: str) -> float | None:
    if text.strip() in ("", "never"):
        return None
    if not (found := re.fullmatch(rf"{_NUMBER} *s?", text.strip())):
        raise ValueError(text)
    return _number(found[1])


OPTIONS = (
    Option("machines", "N", "simulate the job on machines A, B, C and so on, up to 26", whole),
    Option("slots", "N", "how many tasks each machine runs at a time; 1 if not given", whole),
    Option("racks", "N", "how many racks hold the machines; 1 if not given", whole),
    Option("replicas", "N", "how many machines hold each block; 3 if not given", whole),
    _fault_option("slow", ":", "MACHINE:TIMES", "make a machine so many times slower, as in A:4"),
    _fault_option("kill", "@", "MACHINE@SECONDS", "let a machine die at that time, as in B@15"),
    choice("speculation", "start copies of tasks that lag; on if not given", _ON_OFF),
    Option("slow-start", "SHARE", "the share of maps that finish before reducers start", _number),
    choice(
        "new-replicas", "copy a dead machine's blocks to other machines; off if not given", _ON_OFF
    ),
    Option(
        "timeout", "SECONDS", "how long the master waits for a heartbeat; 5 if not given", whole
    ),
    Option(
        "master-dies",
        "SECONDS",
        "let the master die at that time",
        _time_or_never,
        lambda time: "" if time is None else str(time),
    ),
    choice("recovery", "a new master keeps the finished tasks; on if not given", _ON_OFF),
)
BY_NAME = {option.name: option for option in OPTIONS}


def apply(base: Cluster | None, given: Mapping[str, object]) -> Cluster | None:
    """Return `base` with the given options applied. `slow` and `kill` may each be a list."""
    changes: dict[str, Any] = {}
    for name, value in given.items():
        text = ",".join(map(str, value)) if isinstance(value, list | tuple) else value
        changes[BY_NAME[name].field] = read(BY_NAME[name], text)
    if not changes:
        return base
    if base is None and "machines" not in changes:
        raise Refusal(
            f"{next(iter(given))} is about a cluster, so give its number of machines too."
        )
    if base and "machines" in changes:
        base = base.resized(changes["machines"])
    return replace(base, **changes) if base else Cluster(**changes)


def differences(base: Cluster | None, cluster: Cluster | None) -> dict[str, str]:
    """Return the options that turn `base` into `cluster`."""
    if cluster is None:
        return {}
    start = base.resized(cluster.machines) if base else Cluster(cluster.machines)
    changed = (o for o in OPTIONS if getattr(cluster, o.field) != getattr(start, o.field))
    size = {} if base and base.machines == cluster.machines else {"machines": str(cluster.machines)}
    return size | {option.name: option.show(getattr(cluster, option.field)) for option in changed}


def separate_options(given: Mapping[str, T]) -> tuple[dict[str, T], dict[str, T]]:
    """Separate the options into those of the run and those of the cluster, in that order."""
    others = {name: value for name, value in given.items() if name not in BY_NAME}
    return others, {name: value for name, value in given.items() if name in BY_NAME}
