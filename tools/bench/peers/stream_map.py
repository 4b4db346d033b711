#!/usr/bin/env python3
"""Streaming word count mapper (madoop has no combiner)."""

import sys

for line in sys.stdin:
    sys.stdout.writelines(f"{word}\t1\n" for word in line.split())
