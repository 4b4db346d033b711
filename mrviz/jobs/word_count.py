"""Count how often each word appears."""

from mrviz.helpers import tokens  # a line's words


def mapper(offset, line, context):
    for word in tokens(line):
        context.write(word, 1)


def reducer(word, counts, context):
    context.write(word, sum(counts))


# A combiner adds up some of the counts early.
# Sums of sums give the same total.
combiner = reducer
