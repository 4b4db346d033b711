"""Keep a random share of the lines.

A line's luck is a hash of its place. So a task that
runs again keeps the same lines.
"""

import mmh3

RATE = 25  # how many lines in 100 to keep


def mapper(offset, line, context):
    place = f"{context.file} {offset}"
    luck = mmh3.hash(place) % 100
    if luck < RATE:
        yield line, None
