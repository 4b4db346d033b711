"""Count how often each word appears."""

from typing import Iterator

from mrviz.helpers import Context, tokens


def mapper(offset: int, line: str, context: Context) -> None:
    for word in tokens(line):
        context.write(word, 1)


def reducer(word: str, counts: Iterator[int], context: Context) -> None:
    context.write(word, sum(counts))


# Sums of sums give the same total, so the reducer can be the combiner.
combiner = reducer
