"""Count how often each letter appears."""

from typing import Iterator

from mrviz.helpers import Context, tokens


def mapper(offset: int, line: str, context: Context) -> None:
    for word in tokens(line):
        for letter in word:
            context.write(letter, 1)


def reducer(letter: str, counts: Iterator[int], context: Context) -> None:
    context.write(letter, sum(counts))


# Sums of sums give the same total, so the reducer can be the combiner.
combiner = reducer
