"""All that marking needs to know of an exercise's solution, worked out once for the whole class.

A key holds answers and measures, and never the solution itself.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import product
from random import Random
from threading import Lock
from typing import Any, NamedTuple

from cachetools import LRUCache, cached

from mrviz.runners.sandbox import seeds
from mrviz.teach.driver_work import driver_does_the_work
from mrviz.teach.exercise import PART_NAMES, Exercise, mistake_in
from mrviz.teach.hard_coded import Variants, other_inputs, other_sides
from mrviz.teach.requirements import NEEDS
from mrviz.teach.right_answer import RightAnswer

SAME_FOR_ALL = "the whole class"  # the seed of the new inputs that count for a mark
_NEW_INPUT_LENGTHS = (2, 4, 8, 16, 40)  # the shortest first, so that a fault shows on few lines


class Part(NamedTuple):
    """One part of the marking: a test, or one of PART_NAMES."""

    name: str
    points: float
    hint: str = ""


@dataclass(frozen=True, eq=False)
class Case:
    """One input on which a job is run, with its right answer."""

    name: str  # as it reads after "on"
    exercise: Exercise  # with this case's input as its example
    wanted: RightAnswer
    is_hidden: bool = False
    measures: dict[str, Any] = field(default_factory=dict)  # of the solution, for each need

    def has_a_line_that_is_not_in(self, other: "Case") -> bool:
        return not set(other.wanted.lines).issuperset(self.wanted.lines)


@dataclass(frozen=True)
class AnswerKey:
    parts: tuple[Part, ...]
    example: Case
    new: tuple[Case, ...]  # drawn at random, with the longest last
    tests: dict[str, Case]  # by name
    input_variants: Variants | None  # None if the other inputs would show a typed-in answer
    side_variants: tuple[tuple[str, Variants], ...]  # each with the side file's name
    driver_may_work: bool  # because the solution's driver does the tasks' work too
    untried: tuple[Part, ...] = ()  # the hidden tests that a published key leaves out


@dataclass(frozen=True)
class PublishedExercise(Exercise):
    """An exercise as the site has it. A key stands in for its solution."""

    key: AnswerKey = field(kw_only=True, repr=False)

    def right_answer(self) -> RightAnswer:
        return self.key.example.wanted


@cached(LRUCache(16), key=lambda exercise, seed=SAME_FOR_ALL: (repr(exercise), seed), lock=Lock())
def answer_key(exercise: Exercise, seed: str = SAME_FOR_ALL) -> AnswerKey:
    """Run the solution on every input. `seed` chooses the new ones."""
    if isinstance(exercise, PublishedExercise):
        return exercise.key
    with seeds.repeatable():
        return _made_key(exercise, Random(seed))


def _made_key(exercise: Exercise, random: Random) -> AnswerKey:
    example, new = _case("the example", exercise), new_cases(exercise, random)
    longest = exercise.on(new[-1].exercise.example) if new else None
    tests = {
        test.name: _case(
            test.name.lower() if test.field.startswith("hidden") else f"the test “{test.name}”",
            exercise.on(test.input),
            test.is_hidden,
        )
        for test in exercise.tests
    }
    parts = tuple(parts_of(exercise))
    # With points, a job may fail every test, so the tests cannot be relied on to show this.
    others = new if any(part.points for part in parts) else [*new, *tests.values()]
    shows_typing_in = any(case.has_a_line_that_is_not_in(example) for case in others)
    input_variants = None if shows_typing_in else other_inputs(exercise, random)
    return AnswerKey(
        parts,
        _measured(example, exercise),
        (*new[:-1], _measured(new[-1], longest)) if longest else (),
        tests,
        None if input_variants is None else Variants.of(exercise, input_variants),
        tuple(
            (name, Variants.of(one, other_sides(one, name, random)))
            for one, name in product(filter(None, [exercise, longest]), exercise.side)
        ),
        driver_does_the_work(
            [exercise.on(one.exercise.example) for one in (*tests.values(), example, *new)], None
        ),
    )


def new_cases(exercise: Exercise, random: Random) -> list[Case]:
    """Draw inputs in the shape of the exercise's `line`, if it has one."""
    with mistake_in(exercise.file, "line", "The solution fails on an input of this shape."):
        return [
            _case(f"a new input of {n} lines", exercise.on(exercise.unseen_input(random, n)))
            for n in (_NEW_INPUT_LENGTHS if exercise.line else ())
        ]


def _case(name: str, exercise: Exercise, is_hidden: bool = False) -> Case:
    return Case(name, exercise.without_secrets(), exercise.right_answer(), is_hidden)


def _measured(case: Case, exercise: Exercise) -> Case:
    return replace(case, measures={n: NEEDS[n].measure_solution(exercise) for n in exercise.needs})


def parts_of(exercise: Exercise) -> Iterator[Part]:
    """Yield the parts of an exercise's marking, in the order that they are reported in."""

    def part(name: str) -> Part:
        return Part(PART_NAMES[name], exercise.points.get(name, 0))

    yield from map(part, ["example", "new"])
    yield from (Part(test.name, test.points, test.hint) for test in exercise.tests)
    yield from [part("needs")] if exercise.needs else []
    yield from [part("budget")] if exercise.budget else []
    yield part("check")
