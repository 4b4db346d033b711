"""Finds faults of Streaming scripts, by feeding a script lines that the check chooses."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from mrviz.analysis.answers import output_lines, same_answer
from mrviz.analysis.faults import WHEN_IT_IS_LAST, Cause
from mrviz.analysis.runs import Runs
from mrviz.engine.streaming.task import lines_of
from mrviz.model.failure import short
from mrviz.model.trace import Trace, round_of, rounds_of
from mrviz.runners.instrumented_job import Instrumentation, ScriptInput

_WORD = re.compile(r"\w+")
_SEPARATOR = re.compile(r"[ ,;]+")
# Code that cuts a line at a tab, or at a separator in a variable, or drops the tab at its end.
_EXPECTS_A_TAB = re.compile(
    r"""(split|partition|strip|replace|removesuffix|find|index)\(\s*([^\W\d]|r?["'/][^"']*(\\t|\t))"""
    r"""|delimiter|FS\b|\s-F|\bcut\b|\[:\s*-2\]"""
)
Trial = Callable[[Trace, Runs], Cause | None]


def in_any_round(trial: Trial) -> Trial:
    """Make a trial that looks at each round of a pipeline in turn."""

    def each(plain: Trace, runs: Runs) -> Cause | None:
        found = ((one, trial(one, runs)) for one in rounds_of(plain) if len(one.reduced) <= 1)
        return next((_in_round(cause, one) for one, cause in found if cause), None)

    return each


def _in_round(cause: Cause, one: Trace) -> Cause:
    """In a pipeline, point a cause at the first line of its round's script."""
    script = one.scripts.get("mapper" if cause.kind in ("no-tab", "empty-lines") else "reducer")
    return replace(cause, line=script.line) if one.round and script else cause


def empty_lines(plain: Trace, runs: Runs) -> Cause | None:
    """Detect a reducer that fails on an empty line which the mapper printed."""
    if not (plain.failure and plain.failure.stage == "reduce"):
        return None
    lines = _reducer_input(plain)
    filled = [line for line in lines if line.strip()]
    if len(filled) == len(lines):
        return None
    failure = _run_on(plain, runs, filled).failure
    return None if failure and failure.facts == plain.failure.facts else Cause("empty-lines")


def no_tab(plain: Trace, runs: Runs) -> Cause | None:
    """Detect a reducer that fails or prints nothing because the mapper's lines have no tab."""
    lines = [line.removesuffix("\t") for line in _reducer_input(plain)]
    if any(plain.outputs.values()) or any("\t" in line for line in lines):
        return None
    if not (key := next(filter(_SEPARATOR.search, lines), None)):
        return None
    for most in (1, 0):  # a tab after the first field, or between all fields
        tried = _run_on(plain, runs, [_SEPARATOR.sub("\t", line, most) for line in lines])
        if any(tried.outputs.values()):
            return Cause("no-tab", {"key": short(key)})
    return None


def added_tab(plain: Trace, runs: Runs) -> Cause | None:
    """Detect a reducer that treats the tab which Hadoop adds to a bare key as part of the key."""
    lines = _reducer_input(plain)
    if not lines or any(plain.pairs.values_of(plain.reduce_inputs[0])):
        return None
    if _EXPECTS_A_TAB.search(plain.scripts["reducer"].text):
        return None
    as_printed = _run_on(plain, runs, [line.removesuffix("\t") for line in lines])
    if as_printed.failure or same_answer(plain, as_printed):
        return None
    return Cause("added-tab", {"printed": short(lines[-1][:-1]), "read": short(lines[-1])})


def last_key(
    plain: Trace, runs: Runs, part: str = "reducer", group_index: int = -1
) -> Cause | None:
    """Detect a script that prints a key's result only when another key follows it.

    The script reads the last key's lines alone, and then followed by the same lines under another
    key. A sound script prints the same for the last key both times. `group_index` chooses another
    of the run's groups to try as the last.
    """
    if plain.failure or not _reducer_input(plain):
        return None
    pairs = plain.reduced[0][group_index % len(plain.reduced[0])].inputs
    key, group = str(plain.pairs.keys[pairs[0]]), lines_of(plain, pairs)
    if not (found := _WORD.search(key) or re.search(r"\S+", key)):
        return None
    word = found[0]
    in_a_line = re.compile(rf"(?<!\w){re.escape(word)}(?!\w)", re.IGNORECASE)

    def printed_for(*words: str) -> list[str] | None:
        """What the script prints for the group's lines, once under each of these words."""
        given = [line.replace(word, new, 1) for new in words for line in group]
        trace = _run_on(plain, runs, given, part)
        return None if trace.failure else output_lines(trace)

    def names_the_key(printed: list[str]) -> bool:
        return any(map(in_a_line.search, printed))

    alone = printed_for(word)
    if alone is None or names_the_key(alone):
        return None
    one, another = _other_words(word)
    followed = printed_for(word, one)
    if not followed or len(followed) <= len(alone) or (alone and not names_the_key(followed)):
        return None
    # The extra lines must belong to the last key: not to the next one, and not to more input.
    if printed_for(word, another) != followed:
        return None
    if any(len(printed_for(*words) or ()) > len(alone) for words in ([one], [word, word])):
        return None
    facts = {"key": short(key), "when": "" if group_index == -1 else WHEN_IT_IS_LAST}
    return Cause("last-key" if part == "reducer" else "combiner-last-key", facts)


def carried_over(plain: Trace, runs: Runs) -> Cause | None:
    """Detect a reducer script that keeps a value, such as a count, from one key to the next.

    The last group is copied under a new key. The script reads the copy alone, and then after all
    its usual lines. A value is carried over if that changes the copy's result and no earlier one.
    A job that needs every key, as for a top three or a share of the total, behaves otherwise.
    """
    if plain.failure or not (own := _reducer_input(plain)) or len(plain.reduced[0]) < 2:
        return None
    last = plain.reduced[0][len(plain.reduced[0]) - 1].inputs
    # Each line is given twice, so that the copy would move ahead in a ranking by count.
    copy = [_with_another_first_word(line) for line in lines_of(plain, last) for _ in range(2)]
    alone, together = (_run_on(plain, runs, lines) for lines in (copy, own + copy))
    usual, printed = output_lines(plain), output_lines(together)
    earlier, added = printed[: len(usual)], printed[len(usual) :]
    if alone.failure or earlier != usual or not added:
        return None
    if added == output_lines(alone)[-len(added) :]:
        return None
    return Cause("carried-over", {"key": short(plain.pairs.keys[last[0]])})


def keeps_first_words_apart(plain: Trace, runs: Runs) -> bool:
    """Whether the reducer's output is unchanged when lines with other first words follow."""
    own = _reducer_input(plain)
    renamed = list(map(_with_another_first_word, own))
    one, other, both = (_run_on(plain, runs, lines) for lines in (own, renamed, own + renamed))
    return not both.failure and output_lines(both) == output_lines(one) + output_lines(other)


def _with_another_first_word(line: str) -> str:
    return _WORD.sub(lambda word: _other_words(word[0])[0], line, count=1)


def _other_words(word: str) -> list[str]:
    """Two words that differ from this one. A number stays a number, and a valid day or month."""
    if word.isdecimal():
        digits = "012" if word[:-1].strip("0") else "123"
        return [word[:-1] + digit for digit in digits if digit != word[-1]][:2]
    return [f"{word}x", f"{word}y"]


def _reducer_input(plain: Trace) -> list[str]:
    has_a_reducer = "reducer" in plain.defined and plain.reduce_inputs
    return lines_of(plain, plain.reduce_inputs[0]) if has_a_reducer else []


def _run_on(plain: Trace, runs: Runs, lines: Sequence[str], part: str = "reducer") -> Trace:
    """Run the job with `part`'s script as the reducer, reading these lines."""
    given = Instrumentation(script_input=ScriptInput(lines, part, plain.index))
    return round_of(runs.run(plain.scenario, given), plain.index)
