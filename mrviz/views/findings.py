"""What the check found, in words: the promise that Hadoop never made, and the usual fix."""

from collections.abc import Sequence

from mrviz.analysis.answers import changed_lines, output_lines
from mrviz.analysis.faults import Fault, Report
from mrviz.model import options
from mrviz.model.scenario import Settings
from mrviz.views.failures import describe_failure
from mrviz.views.words import clip, listed, plural

# For each kind of fault: what the job leans on, and the fix.
ADVICE = {
    "rerun": (
        "The job relies on running only once, but Hadoop reruns tasks and expects the same output.",
        "Use no random numbers and no clock, or derive them from the input.",
    ),
    "order": (
        "The job relies on the order of a key's values, but Hadoop promises no order.",
        "Sort the values in the reducer, or put them in a composite key and add a group_key.",
    ),
    "mapper-state": (
        "The job relies on one mapper seeing all the lines, but Hadoop may cut between any two.",
        "Keep nothing from one mapper call to the next, and let the reducer bring things together.",
    ),
    "reducer-state": (
        "The job relies on one reducer seeing every key, but each sees only its own partition.",
        "Keep nothing from one reducer call to the next, or give pairs that must meet one key.",
    ),
    "scattered-group": (
        "The job relies on a group's pairs meeting in one reducer, but the partitioner parts them.",
        "Write a partitioner that looks only at what group_key looks at.",
    ),
    "scattered-key": (
        "The job relies on equal keys meeting in one reducer, but its partitioner parts them.",
        "Make the partitioner depend only on the key and the number of reducers.",
    ),
    "partition-range": (
        "The job relies on its partitioner giving 0 to reducers - 1 for every key and every count.",
        "Return (hash & 0x7FFFFFFF) % reducers: Java's Math.abs can stay negative.",
    ),
    "combiner": (
        "The job relies on how often its combiner runs, but Hadoop may run it never, once or many "
        "times, on any share of the values.",
        "Make the combiner write partial results that can be combined again, such as a sum, a "
        "maximum or a (sum, count).",
    ),
    "combiner-types": (
        "The job relies on its combiner's output being final, but that goes back into the shuffle.",
        "Make the combiner write the same types as the mapper, and finish the work in the reducer.",
    ),
    "moving-key": (
        "The job relies on the key staying still during a call, but each value has its own key.",
        "In the combiner, write context.key and not the group's first key.",
    ),
}


def as_flags(settings: Settings) -> str:
    given = options.differences(Settings(), settings) | {"combiner": settings.combiner}
    return " ".join(f"--{name} {text}" for name, text in given.items())


def in_words(settings: Settings) -> str:
    """How a run differs from the plain one."""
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


def answers(fault: Fault) -> tuple[list[str], list[str], list[str]]:
    """Both answers, and the lines that are in only one of them."""
    plain, other = output_lines(fault.plain), output_lines(fault.other)
    if fault.other.failure:
        return plain, [describe_failure(fault.other.failure)], []
    return plain, other, [line for side in changed_lines(plain, other) for line in side]


def verdict(report: Report) -> str:
    if report.failure:
        return f"Mend this first. {describe_failure(report.failure)}"
    found = f"Found {plural(len(report.faults), 'fault')} that would show on a cluster."
    if (run := report.cut_short_by) and run.failure:
        cut = f"The check could not finish its run with {in_words(run.scenario.settings)}."
        return f"{found if report.faults else ''} {cut} {describe_failure(run.failure)}".strip()
    if report.faults:
        return found
    return "No fault found. That is not a proof: other input may still show one."


def method(report: Report) -> str:
    values = {name: listed(list(map(str, sorted(v))), 9) for name, v in report.tried.items()}
    often = "never, once and repeatedly" if "spill_every" in values else "never and once"
    ways = {
        "split_lines": "splits of {} lines",
        "reducers": "{} reducers",
        "ties": "equal keys {}",
        "combiner": f"the combiner run {often}",
    }
    tried = "; ".join(text.format(values[name]) for name, text in ways.items() if name in values)
    made = f"It made {plural(report.runs, 'run')}, on {listed(report.inputs)}."
    if not tried:
        return made
    return f"{made} It compared one reducer, one split a file and no combiner with: {tried}."


def as_text(report: Report) -> str:
    def block(title: str, lines: Sequence[str]) -> list[str]:
        shown = ["\t".join(clip(part, 700) for part in line.split("\t")) for line in lines[:20]]
        if len(lines) > len(shown):
            shown.append(f"and {len(lines) - len(shown):,} more lines")
        return [f"  {title}", *(f"      {line}" for line in shown or ["(nothing)"])]

    lines = [verdict(report)]
    for n, fault in enumerate(report.faults, 1):
        plain, other, _ = answers(fault)
        promise, fix = ADVICE[fault.kind]
        lines += ["", f"{n}. {promise}", f"  Fix: {fix}"]
        for split in fault.plain.splits:
            lines += block(f"The smallest input found, {split.file}:", split.lines)
        lines += block("With one reducer and no combiner:", plain)
        lines += block(f"With {as_flags(fault.other.scenario.settings)}:", other)
    return "\n".join([*lines, "", method(report)])
