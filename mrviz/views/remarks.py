"""Words the notes on a run, and the check's hints, as sentences for a student."""

from collections.abc import Iterable

from mrviz.analysis.mistakes import likely_mistakes
from mrviz.analysis.second_pass import second_passes
from mrviz.model.failure import Remark
from mrviz.model.option_style import OptionStyle
from mrviz.model.trace import Trace
from mrviz.views.words import clip

_SENTENCES = {
    "misnamed": "Nothing uses {name}. Did you mean {detail}? A job's parts are found by name.",
    "nested": "{name} is inside {detail}, so it never runs. Move its def to the left edge.",
    "print-for-write": (
        "{name} prints, and writes no pair. print only shows things to you. To write a pair, call "
        "context.write(key, value)."
    ),
    "text-values": (
        "The mapper writes its values as text, such as {detail}. To calculate with them, let it "
        "make each one a number with int() or float()."
    ),
    "returned": (
        "{name} returned {detail}, which is ignored. To write a pair, call "
        "context.write(key, value)."
    ),
    "second-pass": (
        "The job reads {variable} a second time, but the values can be read only once, and line "
        "{detail} has used them up. To read them twice, start with {variable} = list({variable})."
    ),
    "in-no-round": "No round is given {name}. A round uses only what context.run names.",
    "in-no-step": "No step is given {name}. A class with steps uses only what each MRStep names.",
    "no-tab": (
        "The mapper prints no tab, so each whole line is a key, such as {detail}. If that is a key "
        "and a value, put a tab between them."
    ),
    "empty-lines": (
        "The mapper prints empty lines, and Hadoop passes each on as a pair with an empty key. A "
        "line from sys.stdin still has its line end, and print adds another. Strip the line first."
    ),
    "added-tab": (
        "The mapper prints no tab, so Hadoop adds a tab to the end of each line. The reducer "
        "prints it as a part of the key. Strip the line first."
    ),
    "line-end-in-the-key": (
        "The mapper prints a line end after the key {detail}, so the key and its value become two "
        "pairs. A line from sys.stdin still has its line end. Strip the line first."
    ),
    "nothing-shipped": (
        "A task on a cluster has only the files that the command ships, each by its bare name. To "
        "run there, start the options with: -files {detail}"
    ),
    "no-return": "{name} returns nothing, so all keys count as equal. Add a return.",
    "combiner-set-aside": (
        "The job's own combiner does not run. The reducer takes its place, because of {reducer}. "
        "Use {job} to run it."
    ),
    "single-values": (
        "Every call of the reducer gets just one value, because a group is the pairs with the "
        "same whole key. If one call should see all the values of {detail}, add a group_key that "
        "returns the key's first field, and a partitioner that looks only at that."
    ),
    "split-group": (
        "The reducer writes {detail} in several calls, because a group is the pairs with the same "
        "whole key. If one call should see all its values, add a group_key that returns the key's "
        "first field, and a partitioner that looks only at that."
    ),
    "text-numbers": (
        "The keys hold numbers as text, so they sort as text: {detail}. To sort them by size, "
        "write them with int() or float()."
    ),
    "text-numbers-in-a-script": (
        "The keys hold numbers, and Streaming sorts them as text: {detail}. To sort them by size, "
        "pad them with zeros, or use KeyFieldBasedComparator with -n."
    ),
    "text-numbers-in-mrjob": (
        "The keys are numbers, and mrjob sorts them as text: {detail}. To sort them by size, pad "
        "them with zeros, or give them all one key and sort its values in the reducer."
    ),
    "no-output": "The job wrote nothing for this input, so there was no answer to compare.",
}


def sentences(remarks: Iterable[Remark], style: OptionStyle) -> list[str]:
    choices = {value: style.setting("combiner", value) for value in ("job", "reducer")}
    return [
        _SENTENCES[kind].format(
            name=clip(name),
            detail=clip(detail, 400),
            variable=clip(variable) or "values",
            **choices,
        )
        + (f" See line {line} of the job." if line else "")
        for kind, name, detail, line, variable in remarks
    ]


def notes_on(trace: Trace, style: OptionStyle) -> list[str]:
    """A note on each likely mistake in the job."""
    by_line = {one.line: one for one in second_passes(trace)}  # a reducer may be the combiner too
    return sentences([*likely_mistakes(trace), *by_line.values()], style)
