"""What the check found, in words: the promise that Hadoop never made, and the usual fix."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from mrviz import options
from mrviz.engine.scenario import Settings
from mrviz.engine.trace import Failure, Trace
from mrviz.engine.write import combiner_runs
from mrviz.views.answers import changed_lines, output_lines
from mrviz.views.words import clip, describe_failure, listed, plural

# For each kind of fault: the setting that shows it, what the job leans on, and the fix.
_KINDS = {
    "rerun": (
        "",
        "The job relies on running only once, but Hadoop reruns tasks and expects the same output.",
        "Use no random numbers and no clock, or derive them from the input.",
    ),
    "order": (
        "ties",
        "The job relies on the order of a key's values, but Hadoop promises no order.",
        "Sort the values in the reducer, or put them in a composite key and add a group_key.",
    ),
    "mapper-state": (
        "split_lines",
        "The job relies on one mapper seeing all the lines, but Hadoop may cut between any two.",
        "Keep nothing from one mapper call to the next, and let the reducer bring things together.",
    ),
    "reducer-state": (
        "reducers",
        "The job relies on one reducer seeing every key, but each sees only its own partition.",
        "Keep nothing from one reducer call to the next, or give pairs that must meet one key.",
    ),
    "scattered-group": (
        "reducers",
        "The job relies on a group's pairs meeting in one reducer, but the partitioner parts them.",
        "Write a partitioner that looks only at what group_key looks at.",
    ),
    "scattered-key": (
        "reducers",
        "The job relies on equal keys meeting in one reducer, but its partitioner parts them.",
        "Make the partitioner depend only on the key and the number of reducers.",
    ),
    "partition-range": (
        "reducers",
        "The job relies on its partitioner giving 0 to reducers - 1 for every key and every count.",
        "Return (hash & 0x7FFFFFFF) % reducers: Java's Math.abs can stay negative.",
    ),
    "combiner": (
        "combiner",
        "The job relies on how often its combiner runs, but Hadoop may run it never, once or many "
        "times, on any share of the values.",
        "Make the combiner write partial results that can be combined again, such as a sum, a "
        "maximum or a (sum, count).",
    ),
    "combiner-types": (
        "combiner",
        "The job relies on its combiner's output being final, but that goes back into the shuffle.",
        "Make the combiner write the same types as the mapper, and finish the work in the reducer.",
    ),
    "moving-key": (
        "combiner",
        "The job relies on the key staying still during a call, but each value has its own key.",
        "In the combiner, write context.key and not the group's first key.",
    ),
}


@dataclass(frozen=True)
class Fault:
    kind: str
    setting: str
    promise: str
    fix: str
    plain: Trace  # on the smallest input found
    other: Trace

    @property
    def how(self) -> str:
        """The other run's settings, as flags."""
        given = options.differences(Settings(), self.other.scenario.settings)
        given["combiner"] = self.other.scenario.settings.combiner
        return " ".join(f"--{name} {text}" for name, text in given.items())

    @property
    def in_words(self) -> str:
        settings = self.other.scenario.settings
        combiners = {"job": "the combiner", "reducer": "the reducer as combiner", "none": ""}
        ties = {"arrival": "", "reversed": "equal keys reversed", "shuffled": "equal keys mixed"}
        parts = [
            f"{plural(settings.split_lines, 'line')} a split" if settings.split_lines else "",
            f"{plural(settings.spill_every, 'pair')} a spill" if settings.spill_every else "",
            f"{settings.reducers} reducers" if settings.reducers > 1 else "",
            combiners[settings.combiner],
            ties[settings.ties],
        ]
        return listed(list(filter(None, parts)), 5) or "the same settings again"

    def answers(self) -> tuple[list[str], list[str], list[str]]:
        """Both answers, and the lines that are in only one of them."""
        plain, other = output_lines(self.plain), output_lines(self.other)
        if self.other.failure:
            return plain, [describe_failure(self.other.failure)], []
        return plain, other, [line for side in changed_lines(plain, other) for line in side]


@dataclass(frozen=True)
class Report:
    runs: int
    tried: Mapping[str, Collection[Any]]
    faults: Sequence[Fault]
    inputs: Sequence[str] = ("the input",)
    out_of_time: bool = False
    failure: Failure | None = None  # the job fails even when run plainly

    @property
    def verdict(self) -> str:
        if self.failure:
            return f"Mend this first. {describe_failure(self.failure)}"
        if self.faults:
            return f"Found {plural(len(self.faults), 'fault')} that would show on a cluster."
        return "No fault found. That is not a proof: other input may still show one."

    @property
    def method(self) -> str:
        values = {name: listed(list(map(str, sorted(v))), 9) for name, v in self.tried.items()}
        often = "never, once and repeatedly" if "spill_every" in values else "never and once"
        ways = {
            "split_lines": "splits of {} lines",
            "reducers": "{} reducers",
            "ties": "equal keys {}",
            "combiner": f"the combiner run {often}",
        }
        tried = "; ".join(
            text.format(values[name]) for name, text in ways.items() if name in values
        )
        method = f"It made {plural(self.runs, 'run')}, on {listed(self.inputs)}."
        method += (
            f" It compared one reducer, one split a file and no combiner with: {tried}."
            * bool(tried)
        )
        return method + " It ran out of time before it had tried everything." * self.out_of_time


def diagnose(plain: Trace, other: Trace, changed: Collection[str]) -> Fault:
    """`changed` names the settings without which the two runs agree."""
    kind = _kind(other, changed)
    return Fault(kind, *_KINDS[kind], plain, other)


def _kind(other: Trace, changed: Collection[str]) -> str:
    stage = other.failure.stage if other.failure else None
    if stage == "partition":
        return "partition-range"
    if "combiner" in changed:
        if other.failure and "same types" in other.failure.message:
            return "combiner-types"
        return "moving-key" if _froze_a_key(other) else "combiner"
    if "reducers" in changed:
        homes = [set(other.pairs.keys_of(pairs)) for pairs in other.merged]
        if sum(map(len, homes)) > len(set().union(*homes)):
            return "scattered-key"
        regrouped = other.comparators.group is not None and not other.failure
        return "scattered-group" if regrouped and _parts_a_group(other) else "reducer-state"
    if "ties" in changed:
        return "order"
    return "mapper-state" if changed else "rerun"


def _froze_a_key(trace: Trace) -> bool:
    """Whether a combiner call was given several keys and wrote several pairs under one."""
    calls = (call for _, _, made in combiner_runs(trace) for call in made if len(call.outputs) > 1)
    keys = ([set(map(repr, trace.pairs.keys_of(side))) for side in call] for call in calls)
    return any(len(given) > len(written) == 1 for given, written in keys)


def _parts_a_group(trace: Trace) -> bool:
    fields = trace.looks_at
    return not fields or not set(fields["partition"]) <= set(fields["group"])


def as_text(report: Report) -> str:
    def block(title: str, lines: Sequence[str]) -> list[str]:
        shown = ["\t".join(clip(part, 700) for part in line.split("\t")) for line in lines[:20]]
        rest = [f"and {len(lines) - 20:,} more lines"] * (len(lines) > 20)
        return [f"  {title}", *(f"      {line}" for line in shown + rest or ["(nothing)"])]

    lines = [report.verdict]
    for n, fault in enumerate(report.faults, 1):
        plain, other, _ = fault.answers()
        lines += ["", f"{n}. {fault.promise}", f"  Fix: {fault.fix}"]
        for split in fault.plain.splits:
            lines += block(f"The smallest input found, {split.file}:", split.lines)
        lines += block("With one reducer and no combiner:", plain)
        lines += block(f"With {fault.how}:", other)
    return "\n".join([*lines, "", report.method])
