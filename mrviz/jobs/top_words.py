"""Find the commonest words.

One round counts, and a second picks the top.
"""

from mrviz.helpers import tokens

TOP = 3  # how many words to find
seen = []  # each task has its own


def words(offset, line):
    for word in tokens(line):
        yield word, 1


def add(word, counts):
    yield word, sum(counts)


def best(entries):
    def commonest_first(entry):
        word, count = entry
        return -count, word

    ranked = sorted(entries, key=commonest_first)
    return ranked[:TOP]


def remember(word, count, context):
    seen.append((word, count))


def send_best():
    # One key, so that they all meet.
    for entry in best(seen):
        yield "all", entry


def pick(key, entries):
    yield from best(entries)


def driver(context):
    counts = context.run(
        name="count",
        mapper=words, combiner=add, reducer=add)
    context.run(
        counts, name="top",
        mapper=remember, mapper_cleanup=send_best,
        reducer=pick, reducers=1)
