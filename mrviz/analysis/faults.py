"""What the check found, and which kind of fault two runs that differ point to."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from mrviz.analysis.probe import fields_looked_at
from mrviz.model.failure import Failure
from mrviz.model.trace import Trace

_SHOWN_BY = {  # each kind of fault, and the setting that brings it out
    "rerun": "",
    "order": "ties",
    "mapper-state": "split_lines",
    "reducer-state": "reducers",
    "scattered-group": "reducers",
    "scattered-key": "reducers",
    "partition-range": "reducers",
    "combiner": "combiner",
    "combiner-types": "combiner",
    "moving-key": "combiner",
}


@dataclass(frozen=True)
class Fault:
    kind: str
    plain: Trace  # on the smallest input found
    other: Trace

    @property
    def setting(self) -> str:
        return _SHOWN_BY[self.kind]


@dataclass(frozen=True)
class Report:
    runs: int
    tried: Mapping[str, Collection[Any]]
    faults: Sequence[Fault]
    inputs: Sequence[str] = ("the input",)
    failure: Failure | None = None  # the job fails even when run plainly
    cut_short_by: Trace | None = None  # a run that met a limit of the sandbox

    @property
    def passed(self) -> bool:
        """A check that did not finish is never a pass."""
        return not (self.faults or self.failure or self.cut_short_by)


def diagnose(plain: Trace, other: Trace, changed: Collection[str]) -> Fault:
    """`changed` names the settings without which the two runs agree."""
    return Fault(_kind(other, changed), plain, other)


def _kind(other: Trace, changed: Collection[str]) -> str:
    if other.failure and other.failure.stage == "partition":
        return "partition-range"
    if "combiner" in changed:
        if other.failure and other.failure.kind == "combiner-type":
            return "combiner-types"
        return "moving-key" if _froze_a_key(other) else "combiner"
    if "reducers" in changed:
        homes = [set(other.pairs.keys_of(pairs)) for pairs in other.reduce_inputs]
        if sum(map(len, homes)) > len(set().union(*homes)):
            return "scattered-key"
        regrouped = other.comparators.group is not None and not other.failure
        return "scattered-group" if regrouped and _parts_a_group(other) else "reducer-state"
    if "ties" in changed:
        return "order"
    return "mapper-state" if changed else "rerun"


def _froze_a_key(trace: Trace) -> bool:
    """Whether a combiner call was given several keys and wrote several pairs under one."""
    made = (call for _, _, calls in trace.combiner_calls() for call in calls)
    calls = (call for call in made if len(call.outputs) > 1)
    keys = ([set(map(repr, trace.pairs.keys_of(side))) for side in call] for call in calls)
    return any(len(given) > len(written) == 1 for given, written in keys)


def _parts_a_group(trace: Trace) -> bool:
    fields = fields_looked_at(trace)
    return not fields or not set(fields["partition"]) <= set(fields["group"])
