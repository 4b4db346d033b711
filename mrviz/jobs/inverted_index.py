"""List the files that each word appears in, as a search engine's index does."""

from typing import Iterator

from mrviz.helpers import Context, tokens


def mapper(offset: int, line: str, context: Context) -> None:
    for word in tokens(line):
        context.write(word, context.file)


def combiner(word: str, files: Iterator[str], context: Context) -> None:
    for file in sorted(set(files)):
        context.write(word, file)


def reducer(word: str, files: Iterator[str], context: Context) -> None:
    context.write(word, ",".join(sorted(set(files))))  # values come in no order
