"""What an exercise may require beyond the right answer: its `needs` and its `budget`.

A need has two functions. One measures the solution. The other takes that measure, with the exercise
and the job's code, and returns what the job lacks as the end of a sentence, or "" if it lacks none.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any, NamedTuple

from mrviz import runners
from mrviz.model.limits import APP
from mrviz.model.scenario import Ties
from mrviz.model.trace import Trace, mapped_pairs, rounds_of, total
from mrviz.teach.exercise import Exercise
from mrviz.teach.variants import first_lines
from mrviz.views.words import listed, plural

_MOST_LINES_SORTED = 200
_TIES: tuple[Ties, ...] = ("arrival", "reversed")
_PairsMapped = tuple[list[int], list[int]]


def _run(exercise: Exercise, code: str | None = None) -> Trace:
    return runners.run(exercise.scenario(code), APP)


def _shuffled(trace: Trace) -> int:
    return total(trace, "REDUCE_INPUT_RECORDS")


def _combiner(exercise: Exercise, code: str, fewest: int) -> str:
    """Require a combiner that saves pairs. `fewest` is how many the solution shuffles."""
    trace = _run(exercise, code)
    combining = [one for one in rounds_of(trace) if "combiner" in one.defined]
    if not combining:
        return "the job has no combiner yet."
    saves = total(trace, "COMBINE_OUTPUT_RECORDS") < total(trace, "COMBINE_INPUT_RECORDS")
    # A mapper that keeps sums of its own leaves a sound combiner nothing to save.
    is_lean = _shuffled(combining[0]) <= fewest and combining[0].combiner
    return "" if saves or is_lean else "the combiner saves nothing yet."


def _combining_in_the_mapper(exercise: Exercise, code: str, solutions: _PairsMapped) -> str:
    """Require the mappers to write no more pairs than the solution's, in its rounds."""
    (first, later), (first_most, later_most) = _pairs_mapped(_run(exercise, code)), solutions
    ours = sum(sorted(first)[-len(first_most) :]) + sum(later[: len(later_most)])
    most = sum(first_most) + sum(later_most)
    return f"the mappers write {ours:,} pairs where {most:,} would do." if ours > most else ""


def _pairs_mapped(trace: Trace) -> _PairsMapped:
    """Count each round's mapped pairs, for the rounds that read the input and for the rest."""
    first, later = list[int](), list[int]()
    for one in rounds_of(trace):
        (later if one.round and one.round.sources else first).append(mapped_pairs(one))
    return first, later


def _lines_sorted_by_the_solution(exercise: Exercise) -> set[tuple[int, int]]:
    one_way, other_way = (_ordered_lines(_line_by_line(exercise, None, ties)) for ties in _TIES)
    return one_way & other_way


def _secondary_sort(exercise: Exercise, code: str, ordered: set[tuple[int, int]]) -> str:
    """Require the lines that the solution sorts to reach the job's reducers in that order.

    The opposite order will do too. Equal keys are tried both ways, so that luck cannot help.
    """
    if not ordered:
        return ""
    runs = [rounds_of(_line_by_line(exercise, code, ties)) for ties in _TIES]
    for wanted in (ordered, {(b, a) for a, b in ordered}):
        if all(any(_arrive_as(wanted, run, one) for one in run) for run in runs):
            return ""
    return (
        "the values do not reach the reducer in order yet. Put what they should be sorted "
        "by into the key, so that the sort does this work."
    )


def _line_by_line(exercise: Exercise, code: str | None, ties: Ties) -> Trace:
    """Run with a map task for each line, so that even a hook's pairs belong to one line."""
    lines = first_lines(exercise.example_lines(), _MOST_LINES_SORTED)
    scenario = exercise.on_lines(lines).scenario(code)
    settings = replace(
        scenario.settings, ties=ties, combiner="none", split_lines=1, split_size=None
    )
    return runners.run(replace(scenario, settings=settings), APP)


def _ordered_lines(trace: Trace) -> set[tuple[int, int]]:
    """Find each two lines whose values meet in one reducer call, in order of arrival."""
    rounds = rounds_of(trace)
    calls = ((one, call) for one in rounds for task in one.reduced for call in task)
    groups = (dict.fromkeys(_lines_behind(rounds, one, call.inputs)) for one, call in calls)
    return {two for group in groups for two in combinations(group, 2)}


def _arrive_as(wanted: set[tuple[int, int]], rounds: list[Trace], one: Trace) -> bool:
    """Whether one round's reducers get the lines in the wanted order. They may get only some."""
    arrived = [line for pairs in one.reduce_inputs for line in _lines_behind(rounds, one, pairs)]
    last = {line: index for index, line in enumerate(arrived)}
    first = {line: index for index, line in reversed(list(enumerate(arrived)))}
    in_order = [first[a] < last[b] for a, b in wanted if a in first and b in first]
    return bool(in_order) and all(in_order)


def _lines_behind(rounds: list[Trace], one: Trace, pairs: Sequence[int]) -> Iterator[int]:
    """Yield the number of each mapped pair's input line, if it comes from only one line."""
    for pair in pairs:
        split = one.split_of(pair)
        if not (source := one.splits[split].source):
            yield split
        elif record := one.record_of(pair):
            earlier, written = rounds[source.round], source.pairs[record[1]]
            yield from _lines_behind(rounds, earlier, _mapped_pair_behind(earlier, written))


def _mapped_pair_behind(trace: Trace, written: int) -> Sequence[int]:
    """Find the mapped pair behind a round's output pair. Return none if there are several."""
    for calls in trace.reduced:
        if written in calls.outputs:
            is_of_a_hook = calls.hook_that_wrote(written)
            read = () if is_of_a_hook else calls[calls.call_that_wrote(written)].inputs
            return read if len(read) == 1 else ()
    return [written]


class Need(NamedTuple):
    measure_solution: Callable[[Exercise], Any]
    unmet: Callable[[Exercise, str, Any], str]


NEEDS = {
    "combiner": Need(lambda one: _shuffled(_run(one)), _combiner),
    "combining-in-the-mapper": Need(lambda one: _pairs_mapped(_run(one)), _combining_in_the_mapper),
    "secondary-sort": Need(_lines_sorted_by_the_solution, _secondary_sort),
}


# What a budget may limit. Each has a function that measures a run, and the name of its unit.
BUDGETS: dict[str, tuple[Callable[[Trace], int], str]] = {
    "shuffled": (_shuffled, "shuffled pair"),
    "rounds": (lambda trace: len(rounds_of(trace)), "round"),
}


def budget_in_words(budget: dict[str, int]) -> str:
    limits = [plural(most, BUDGETS[name][1]) for name, most in budget.items()]
    return f"Your job may take at most {listed(limits)}." if limits else ""
