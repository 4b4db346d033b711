"""Describes the check's report in words."""

import shlex
from collections.abc import Callable, Sequence

from mrviz.analysis.answers import changed_lines, output_lines
from mrviz.analysis.faults import Fault, Report
from mrviz.model import options
from mrviz.model.option_style import OptionStyle
from mrviz.model.scenario import Settings
from mrviz.views import remarks
from mrviz.views.advice import advice
from mrviz.views.failures import describe_failure
from mrviz.views.words import clip, listed, plural

Answers = dict[str, list[str]]


def as_flags(settings: Settings) -> str:
    """The command line's flags that give these settings."""
    given = options.differences(Settings(), settings) | {"combiner": settings.combiner}
    flags = [f"--{name} {text}" for name, text in given.items() if name != "set"]
    flags += [f"--set {shlex.quote(f'{name}={text}')}" for name, text in settings.constants]
    return " ".join(flags)


def in_words(settings: Settings) -> str:
    """Describe how a run's settings differ from the plain run's."""
    combiners = {"job": "the combiner", "reducer": "the reducer as combiner", "none": ""}
    ties = {"arrival": "", "reversed": "equal keys reversed", "shuffled": "equal keys shuffled"}
    parts = [
        f"{plural(settings.split_lines, 'line')} per split" if settings.split_lines else "",
        f"{plural(settings.split_size, 'byte')} per split" if settings.split_size else "",
        f"{plural(settings.spill_every, 'pair')} per spill" if settings.spill_every else "",
        f"{settings.reducers} reducers" if settings.reducers > 1 else "",
        combiners[settings.combiner],
        ties[settings.ties],
    ]
    return listed(list(filter(None, parts)), 5) or "the same settings, in another process"


def answers(fault: Fault, describe: Callable[[Settings], str]) -> tuple[Answers, list[str]]:
    """The answers that show a fault, each under its title, and the lines in which they differ."""
    plain, other = (
        describe_failure(run.failure).split("\n") if run.failure else output_lines(run)
        for run in (fault.plain, fault.other)
    )
    changed = [line for side in changed_lines(plain, other) for line in side]
    reducers = "one reducer" if fault.plain.scenario.settings.reducers else "no reducer"
    shown = {f"With {reducers} and no combiner": plain}
    if changed:
        is_same = fault.plain.scenario.settings == fault.other.scenario.settings
        shown[f"With {(in_words if is_same else describe)(fault.other.scenario.settings)}"] = other
    return shown, [] if fault.plain.failure or fault.other.failure else changed


def verdict(report: Report) -> str:
    """The report's first sentence, which says whether any fault was found."""
    if report.failure:
        may_be = any(fault.is_in_the_code for fault in report.faults)
        cause = " The fault below may be the cause." if may_be else ""
        return f"Fix this first. {describe_failure(report.failure)}{cause}"
    found = f"Found {plural(len(report.faults), 'fault')} that would show on a cluster."
    if (run := report.cut_short_by) and run.failure:
        cut = f"The check could not finish its run with {in_words(run.scenario.settings)}."
        return f"{found if report.faults else ''} {cut} {describe_failure(run.failure)}".strip()
    if report.faults:
        return found
    return "No fault found. That is not a proof: other input may still show one."


def method(report: Report) -> str:
    """The report's last sentences, which say what the check tried."""
    values = {name: listed(list(map(str, sorted(v))), 9) for name, v in report.tried.items()}
    often = "never, once and repeatedly" if "spill_every" in values else "never and once"
    ways = {
        "split_lines": "splits of {} lines",
        "reducers": "{} reducers",
        "ties": "equal keys {}",
        "combiner": f"the combiner run {often}",
    }
    tried = "; ".join(text.format(values[name]) for name, text in ways.items() if name in values)
    made = f"The check made {plural(report.runs, 'run')}, on {listed(report.inputs, 9)}."
    if not tried:
        return made
    return f"{made} It compared one reducer, one split per file and no combiner with: {tried}."


def as_text(report: Report) -> str:
    """The whole report, for a terminal."""

    def block(title: str, lines: Sequence[str]) -> list[str]:
        shown = ["\t".join(clip(part, 700) for part in line.split("\t")) for line in lines[:20]]
        if len(lines) > len(shown):
            shown.append(f"and {len(lines) - len(shown):,} more lines")
        return [f"  {title}", *(f"      {line}" for line in shown or ["(nothing)"])]

    lines = [verdict(report)]
    for n, fault in enumerate(report.faults, 1):
        problem, seen, fix = advice(fault, OptionStyle.FLAGS)
        lines += ["", f"{n}. {problem}", *([f"  {seen}"] if seen else []), f"  Fix: {fix}"]
        if not fault.is_in_the_code:
            continue
        for split in fault.plain.splits:
            lines += block(f"The smallest input found, {split.file}:", split.lines)
        describe = in_words if fault.plain.scenario.job.streaming else as_flags
        for title, answer in answers(fault, describe)[0].items():
            lines += block(f"{title}:", answer)
    for hint in remarks.sentences(report.hints, OptionStyle.FLAGS):
        lines += ["", f"Hint: {hint}"]
    return "\n".join([*lines, "", method(report)])
