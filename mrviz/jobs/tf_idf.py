"""Score each word of each file.

A word scores high if it is common in that file and
rare in the others.
"""

from math import log

from mrviz.helpers import tokens


def words(offset, line, context):
    for word in tokens(line):
        yield (word, context.file), 1


def add(key, counts):
    yield key, sum(counts)


def by_file(key, count):
    word, file = key
    yield file, (word, count)


def share(file, entries):
    counts = dict(sorted(entries))
    total = sum(counts.values())
    for word, count in counts.items():
        # TF: the word's share of this file
        yield word, (file, count / total)


def score(word, entries, context):
    shares = dict(sorted(entries))
    # IDF: how rare the word is
    idf = log(context.side["files"] / len(shares))
    for file, tf in shares.items():
        yield (word, file), tf * idf


def driver(context):
    counts = context.run(
        name="count",
        mapper=words, combiner=add, reducer=add)
    shares = context.run(
        counts, name="share",
        mapper=by_file, reducer=share)
    # That round had one group for each file.
    files = shares.counters["REDUCE_INPUT_GROUPS"]
    context.run(
        shares, name="score",
        reducer=score, side={"files": files})
