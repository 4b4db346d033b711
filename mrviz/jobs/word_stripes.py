"""Count the words near each word, in stripes.

A stripe is one word's dict of counts.
"""

from collections import Counter

from mrviz.helpers import tokens

NEAR = 2  # how many words to each side


def mapper(offset, line):
    words = tokens(line)
    for n, word in enumerate(words):
        left = words[max(0, n - NEAR) : n]
        right = words[n + 1 : n + 1 + NEAR]
        yield word, Counter(left + right)


def add_up(stripes):
    total = Counter()
    for stripe in stripes:
        total.update(stripe)
    return total


def combiner(word, stripes):
    yield word, add_up(stripes)


def reducer(word, stripes):
    total = add_up(stripes)
    for other in sorted(total):
        yield (word, other), total[other]
