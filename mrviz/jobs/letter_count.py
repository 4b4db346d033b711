"""Count how often each letter appears."""

from mrviz.helpers import tokens  # a line's words


def mapper(offset, line, context):
    for word in tokens(line):
        for letter in word:
            context.write(letter, 1)


def reducer(letter, counts, context):
    context.write(letter, sum(counts))


# A combiner adds up some of the counts early.
# Sums of sums give the same total.
combiner = reducer
