"""Finds likely mistakes that do not stop a job, such as a reducer that is named `reduce`."""

import ast
import re
from collections.abc import Iterator
from difflib import get_close_matches
from itertools import islice

from mrviz.analysis.beginner_slips import beginner_slips
from mrviz.engine.mrjob.library import METHODS
from mrviz.engine.source import (
    FUNCTIONS,
    defined_in,
    definitions,
    last_return,
    parse,
    return_lines,
    used_names,
)
from mrviz.model.failure import JobFailed, Remark, short
from mrviz.model.job_text import main_code
from mrviz.model.trace import Trace, mapped_pairs, rounds_of

_PAIRS_INSPECTED = 500
_TYPES = ("key_type", "value_type")
_COMPARATORS = ("sort_key", "group_key", "combiner_group_key")
_OTHER_NAMES = {  # what Java, mrjob and others call each part, without underscores
    "mapper": ("map", "mapfn", "mapfunc", "mapfunction", "mymapper"),
    "reducer": ("reduce", "reducefn", "reducefunc", "reducefunction"),
    "combiner": ("combine", "combinefn", "combinefunc", "combinefunction"),
    "partitioner": ("partition", "getpartition", "partitionfn", "partitionfunc"),
    "sort_key": ("sort", "sortby", "compare", "comparator", "sortcomparator", "sorter"),
    "group_key": ("group", "groupby", "grouping", "grouper", "groupingcomparator"),
    "driver": ("steps", "rounds"),
    "mapper_setup": ("setup", "configure", "mapperinit", "mapsetup", "mapinit"),
    "mapper_cleanup": ("cleanup", "close", "teardown", "mapperfinal", "mapcleanup", "mapfinal"),
    "reducer_setup": ("reducerinit", "reducesetup", "reduceinit"),
    "reducer_cleanup": ("reducerfinal", "reducecleanup", "reducefinal"),
}
_INTENDED_NAME = {other: name for name, others in _OTHER_NAMES.items() for other in others}
_INTENDED_NAME |= {name.replace("_", ""): name for name in (*FUNCTIONS, *_TYPES)}


def likely_mistakes(trace: Trace) -> list[Remark]:
    """A remark for each mistake. They are shown as notes on a run, and as hints in the check."""
    if trace.streams:
        detectors = _no_tab, _added_tab, _stray_line_ends
        found = (remark for one in rounds_of(trace) for find in detectors for remark in find(one))
        return list(dict.fromkeys(found))
    source = trace.scenario.job.source
    try:
        defined, main = definitions(source), parse(main_code(source))
    except JobFailed:
        return []
    if trace.is_mrjob:
        return list(_misnamed_methods(main, parse(source), defined))
    own = defined_in(main)
    returned = (one for one in trace.remarks if one.kind == "returned")
    returns = (one._replace(line=last_return(source, one.name)) for one in returned)
    return [
        *_misnamed(main, own, trace.defined),
        *beginner_slips(trace, main),
        *(_left_out_of_the_rounds(trace, own) if trace.rounds and not trace.failure else ()),
        *returns,
        *_keys_that_return_nothing(defined),
        *_overridden_combiner(trace, defined),
    ]


def _no_tab(trace: Trace) -> Iterator[Remark]:
    """Detect a mapper that prints a space or a comma where a tab was probably meant."""
    pairs = next((calls.outputs[:_PAIRS_INSPECTED] for calls in trace.mapped if calls.outputs), ())
    keys = [str(key) for key in trace.pairs.keys_of(pairs) if key]
    if "reducer" not in trace.defined or any(trace.pairs.values_of(pairs)) or "\t" in "".join(keys):
        return
    widths = {len(re.split("[ ,;]+", key.strip())) for key in keys}
    # An input line of three or more fields that is printed unchanged is usually meant as a key.
    read = {line for split in trace.splits for line in split.lines[:_PAIRS_INSPECTED]}
    is_odd = widths == {2} or trace.failure or (len(widths) == 1 and not read.issuperset(keys))
    if min(widths, default=0) > 1 and is_odd:
        yield Remark("no-tab", "mapper", short(keys[0]))


def _added_tab(trace: Trace) -> Iterator[Remark]:
    """Detect a reducer that prints a key together with the tab that Hadoop put after it."""
    pairs = range(min(_PAIRS_INSPECTED, mapped_pairs(trace)))
    if "reducer" in trace.defined and not any(trace.pairs.values_of(pairs)):
        kept = (f"{key}\t\t" for key in trace.pairs.keys_of(pairs) if key and "\t" not in str(key))
        starts = "".join(text[: 100 * _PAIRS_INSPECTED] for text in trace.outputs.values())
        if any(text in starts for text in kept):
            yield Remark("added-tab", "reducer")


def empty_lines_printed(trace: Trace) -> int:
    """How many empty lines a Streaming mapper printed."""
    pairs = zip(trace.pairs.keys, trace.pairs.values)
    return sum(pair == ("", "") for pair in islice(pairs, mapped_pairs(trace)))


def _stray_line_ends(trace: Trace) -> Iterator[Remark]:
    """Detect a mapper that prints an input line without stripping its line end."""
    if "" not in trace.pairs.keys:
        return
    blank = sum(not line.strip() for split in trace.splits for line in split.lines)
    if empty_lines_printed(trace) > blank:
        yield Remark("empty-lines", "mapper")
    pairs = range(min(_PAIRS_INSPECTED, mapped_pairs(trace)))
    keys, values = trace.pairs.keys_of(pairs), trace.pairs.values_of(pairs)
    # A line end after the key makes a key with no value, followed by a value with no key.
    if any(values) and all((*keys[::2], *values[1::2])) and not any((*values[::2], *keys[1::2])):
        yield Remark("line-end-in-the-key", "mapper", short(keys[0]))


def _misnamed(
    tree: ast.Module, defined: dict[str, ast.stmt], found: frozenset[str]
) -> Iterator[Remark]:
    """Detect unused names that resemble a part which the job lacks."""
    used = used_names(tree)
    for name, statement in defined.items():
        if name in used or name in FUNCTIONS or name in _TYPES:
            continue
        value = getattr(statement, "value", None)
        is_function = value is None or isinstance(value, ast.Name | ast.Lambda)
        meant = _intended(name)
        if meant and meant not in found.union(defined) and is_function != (meant in _TYPES):
            yield Remark("misnamed", name, meant, statement.lineno)


def _misnamed_methods(
    main: ast.Module, whole: ast.Module, defined: dict[str, ast.stmt]
) -> Iterator[Remark]:
    """Detect unused methods that resemble one which an mrjob class lacks, or that no step has."""
    used = {node.attr for node in ast.walk(whole) if isinstance(node, ast.Attribute)}
    for owner in (one for one in main.body if isinstance(one, ast.ClassDef) and one.bases):
        for name, method in defined_in(owner).items():
            if name in used or not isinstance(method, ast.FunctionDef):
                continue
            if name in METHODS.values():
                if "steps" in defined_in(owner):
                    yield Remark("in-no-step", name, line=method.lineno)
            elif "steps" not in defined:
                meant = {**METHODS, "driver": "steps"}.get(_intended(name))
                if meant and meant not in defined:
                    yield Remark("misnamed", name, meant, method.lineno)


def _intended(name: str) -> str:
    """The part of a job that a name resembles, or an empty text."""
    close = get_close_matches(name.lower().replace("_", ""), _INTENDED_NAME, 1, 0.85)
    return _INTENDED_NAME[close[0]] if close else ""


def _left_out_of_the_rounds(trace: Trace, defined: dict[str, ast.stmt]) -> Iterator[Remark]:
    """Detect a part, such as a combiner, that the job defines and gives to no round."""
    given = {name for one in trace.rounds if one.round for name in one.round.functions.values()}
    used = used_names(parse(trace.scenario.job.source))
    for name in (*FUNCTIONS, *_TYPES):
        if name in defined and name not in given | used | {"driver"}:
            yield Remark("in-no-round", name, line=defined[name].lineno)


def _keys_that_return_nothing(defined: dict[str, ast.stmt]) -> Iterator[Remark]:
    for name in _COMPARATORS:
        if isinstance(function := defined.get(name), ast.FunctionDef) and not return_lines(
            function
        ):
            yield Remark("no-return", name, line=function.lineno)


def _overridden_combiner(trace: Trace, defined: dict[str, ast.stmt]) -> Iterator[Remark]:
    """Detect a job's own combiner that does not run because the settings choose the reducer."""
    if (
        trace.combiner == "reducer"
        and not trace.rounds
        and isinstance(own := defined.get("combiner"), ast.FunctionDef)
    ):
        yield Remark("combiner-set-aside", "combiner", line=own.lineno)
