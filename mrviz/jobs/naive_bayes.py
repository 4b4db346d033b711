"""Score each label for a new message.

Round 1 counts the words of labelled messages. Round 2
scores MESSAGE, and the highest score wins.
"""

import re
from math import log

MESSAGE = "win lunch"  # the new message
table = "messages"  # makes label,text lines


def words(text):
    return re.findall(r"\w+", text.lower())


def count(offset, line):
    label, comma, text = line.partition(",")
    if comma:
        yield (label, "*"), 1  # one more message
        for word in words(text):
            yield (label, word), 1


def add(key, counts):
    yield key, sum(counts)


def by_label(key, n):
    label, word = key
    yield label, (word, n)


def score(label, entries, context):
    side, seen = context.side, dict(entries)
    total = log(seen.pop("*") / side["messages"])
    # Add 1 to each count, so that no share is 0.
    size = sum(seen.values()) + side["vocabulary"]
    for word in side["new"]:
        total += log((seen.get(word, 0) + 1) / size)
    yield label, total


def driver(context):
    counts = context.run(
        name="train",
        mapper=count, combiner=add, reducer=add)
    pairs = [(key[1], n) for key, n in counts.pairs]
    known = {word for word, _ in pairs} - {"*"}
    side = {
        "messages":
            sum(n for w, n in pairs if w == "*"),
        "vocabulary": len(known),
        "new":
            [w for w in words(MESSAGE) if w in known]}
    context.run(
        counts, name="score", side=side,
        mapper=by_label, reducer=score)
