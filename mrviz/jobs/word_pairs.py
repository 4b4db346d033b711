"""Count the words near each word, pair by pair.

Each pair of words is one key.
"""

from mrviz.helpers import tokens

NEAR = 2  # how many words to each side


def mapper(offset, line):
    words = tokens(line)
    for n, word in enumerate(words):
        left = words[max(0, n - NEAR) : n]
        right = words[n + 1 : n + 1 + NEAR]
        for other in left + right:
            yield (word, other), 1


def reducer(pair, counts):
    yield pair, sum(counts)


combiner = reducer
