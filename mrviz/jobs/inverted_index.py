"""List the files that each word appears in.

A search engine's index does the same.
"""

from mrviz.helpers import tokens  # a line's words


def mapper(offset, line, context):
    for word in tokens(line):
        context.write(word, context.file)


def combiner(word, files, context):
    for file in sorted(set(files)):
        context.write(word, file)


def reducer(word, files, context):
    # Values come in no order.
    names = sorted(set(files))
    context.write(word, ",".join(names))
