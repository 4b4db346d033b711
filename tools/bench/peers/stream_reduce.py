#!/usr/bin/env python3
"""Streaming word count reducer."""

import sys
from itertools import groupby
from operator import itemgetter

for word, rows in groupby((line.split("\t") for line in sys.stdin), itemgetter(0)):
    sys.stdout.write(f"{word}\t{sum(int(row[1]) for row in rows)}\n")
