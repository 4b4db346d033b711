"""Finds a job that has the example's answer, or a side file's contents, typed into it.

Such a job ignores a changed input. A sound job may differ from the solution on some variants, where
the task does not say what is right. So a job passes if it is right on any one variant.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from random import Random
from typing import NamedTuple

from mrviz import runners
from mrviz.model.limits import APP, Refusal, TransientError
from mrviz.teach.exercise import Exercise
from mrviz.teach.right_answer import RightAnswer
from mrviz.teach.variants import first_lines, lines_of, text_of, variants

_MOST_TRIED = 8
_ENOUGH_WRONG = 3  # with fewer wrong variants, a job fails only if it never wrote a new line


def other_inputs(exercise: Exercise, random: Random) -> Iterator[Exercise]:
    """Yield the exercise on inputs that are made from its example's lines."""
    return map(exercise.on_lines, variants(exercise.example_lines(), random))


def other_sides(exercise: Exercise, name: str, random: Random) -> Iterator[Exercise]:
    """Yield the exercise with changes to one of its side files."""
    input_words = text_of([*chain(*first_lines(exercise.example_lines(), 20).values())])
    for files in variants({name: lines_of(exercise.side[name])}, random, input_words):
        yield replace(exercise, side=exercise.side | {name: text_of(files[name])})


class Variants(NamedTuple):
    """Changed copies of one input or side file, whose right answers differ from the original's."""

    before: RightAnswer
    changed: list[tuple[Exercise, RightAnswer]]  # these exercises hold no secrets

    @staticmethod
    def of(original: Exercise, changed: Iterable[Exercise]) -> "Variants":
        revealing = islice(_revealing_variants(original, changed), _MOST_TRIED)
        solved = [(one.without_secrets(), one.right_answer()) for one in revealing]
        return Variants(original.right_answer(), solved)

    def missed_by(self, code: str) -> tuple[Exercise, RightAnswer] | None:
        """Return a variant on which the job is wrong, or None if it is right on any."""
        has_changed = False
        for variant, wanted in self.changed:
            written = _unless_refused(_written, variant, code, wanted)
            if written is not None and wanted.differences(written) == ([], []):
                return None
            has_changed |= written is None or _has_a_new_line(written, self.before)
        is_sure = len(self.changed) >= _ENOUGH_WRONG or not has_changed
        return self.changed[0] if self.changed and is_sure else None


def _revealing_variants(original: Exercise, changed: Iterable[Exercise]) -> Iterator[Exercise]:
    """Yield the variants whose right answer has a new line, or else differs at all.

    A job that looks each key up in a typed table is right if lines only go or are repeated.
    """
    before, only_different, has_new = original.right_answer(), [], False
    for variant in changed:
        if (lines := _unless_refused(Exercise.answer, variant)) is None:
            continue
        if _has_a_new_line(lines, before):
            has_new = True
            yield variant
        elif before.differences(lines) != ([], []):
            only_different.append(variant)
    yield from [] if has_new else only_different


def _has_a_new_line(lines: list[str], before: RightAnswer) -> bool:
    return bool(before.differences(list(dict.fromkeys(lines)))[1])


def _written(variant: Exercise, code: str, wanted: RightAnswer) -> list[str] | None:
    trace = runners.run(variant.scenario(code), APP)
    return None if trace.failure else wanted.lines_of(trace)


def _unless_refused(lines: Callable[..., list[str] | None], *given: object) -> list[str] | None:
    """Return `lines(*given)`, or None for a variant that cannot be read or solved."""
    try:
        return lines(*given)
    except TransientError:
        raise
    except Refusal:
        return None
