"""Finds a job whose driver reads the whole input and works out the answer, in place of the tasks.

A sound driver also reads `pairs` and passes things on in `side`: centres, a total, the top ten. So
two things must both hold. The answer reaches some round ready-made, through `side`. And the round
before that one has not summed the input up, so the driver had every line to work on.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain

from mrviz import runners
from mrviz.analysis.answers import output_lines
from mrviz.engine.writables import as_text
from mrviz.model.limits import APP
from mrviz.model.trace import Opaque, Trace
from mrviz.teach.exercise import Exercise
from mrviz.teach.right_answer import NUMBER, plain_items
from mrviz.teach.variants import Files, first_lines, repeated

_TOKEN = re.compile(rf"{NUMBER.pattern}|[^\W_]+")  # a number or a word
_READS_PAIRS = re.compile(r"""[.'"]\s*pairs\b""")
_MOST_LINES = 64  # of the input, in the runs that measure each round
_GROWTH = 1.5  # on twice the input, a round that passes every line on writes nearly twice as much


def driver_does_the_work(exercises: Sequence[Exercise], code: str | None) -> bool:
    """Whether the driver works out the answer. With None for `code`, judge the solution.

    `exercises` holds one exercise on several inputs, with the longest last.
    """
    if not _READS_PAIRS.search(exercises[0].solution if code is None else code):
        return False
    first_given: int | None = None
    for exercise in exercises:
        trace = runners.run(exercise.scenario(code), APP)
        if not trace.rounds or trace.streams or trace.is_mrjob:  # it has no driver
            return False
        answer = _tokens(output_lines(trace))
        if answer and (first_given := _first_round_given_the_answer(trace, answer)) is None:
            return False
    return first_given is not None and _passes_every_line_on(exercises[-1], code, first_given)


def _first_round_given_the_answer(trace: Trace, answer: set[str]) -> int | None:
    """Find the first round to which the driver passes the whole answer or input."""
    in_source = _tokens([trace.scenario.job.source])  # such as the key "total"
    whole_input = _tokens(line for split in trace.splits for line in split.lines)
    for index, one in enumerate(trace.rounds):
        assert one.round
        items = plain_items([one.round.name, one.round.side])
        texts = (as_text(item) for item in items if not isinstance(item, Opaque))
        given = _tokens(texts, any_rounding=True)
        has_the_answer = answer & given and answer <= given | in_source
        if index and (has_the_answer or whole_input <= given or _ignores_its_input(one)):
            return index
    return None


def _ignores_its_input(one: Trace) -> bool:
    """Whether a round with a `side` writes lines, though only a file's first line gives a pair."""
    used = (
        offset
        for split, calls in zip(one.splits, one.mapped)
        for offset, call in zip(split.offsets, calls)
        if call.outputs or calls.cleanup
    )
    has_more = any(offset for split in one.splits for offset in split.offsets)
    return bool(one.round and one.round.side and output_lines(one) and has_more) and not any(used)


def _passes_every_line_on(exercise: Exercise, code: str | None, rounds: int) -> bool:
    """Whether the driver gets a copy of the input from the first `rounds` rounds.

    Only the last of those rounds that writes anything counts.

    The job runs on two inputs with the same lines, where the second has each line twice as often.
    A sum, a maximum or a top ten then stays as long as it was, and a copy of the input does not.
    """
    files = first_lines(exercise.example_lines(), _MOST_LINES)
    times = max(2, _MOST_LINES // max(1, sum(map(len, files.values()))))
    small, large = (_outputs(exercise, repeated(files, n), code) for n in (times, 2 * times))
    answer = set(small[-1]) if small else set()
    copies = [
        _size(more) > _GROWTH * _size(lines) or (_quotes(lines, files) and not answer <= set(lines))
        for lines, more in zip(small[:rounds], large)
        if lines
    ]
    return any(copies[-1:])


def _outputs(exercise: Exercise, files: Files, code: str | None) -> list[list[str]]:
    """Return each round's output lines, with one map task for each file. A failure gives none."""
    scenario = exercise.on_lines(files).scenario(code)
    settings = replace(scenario.settings, split_lines=None, split_size=None, spill_every=None)
    trace = runners.run(replace(scenario, settings=settings), APP)
    return [] if trace.failure else list(map(output_lines, trace.rounds))


def _quotes(output: list[str], files: Files) -> bool:
    """Whether the output holds every line whole. A line of one word is only a key."""
    text, lines = "\n".join(output), list(chain(*files.values()))
    return _size(lines) > len(lines) and all(line.strip() in text for line in lines)


def _size(lines: Iterable[str]) -> int:
    return sum(len(_TOKEN.findall(line)) for line in lines)


def _tokens(texts: Iterable[str], any_rounding: bool = False) -> set[str]:
    """Collect the words and numbers in some texts, with 7 and 7.0 as the same number."""
    tokens = set()
    for found in chain.from_iterable(map(_TOKEN.finditer, texts)):
        if found[1] is None:
            tokens.add(found[0])
        else:
            places = range(10) if any_rounding else [9]
            tokens |= {repr(round(float(found[1]), n)) for n in places}
    return tokens
