"""Multiply the matrices A and B in one round.

A's rows and B's columns are cut into bands. Each
band of A meets each band of B in one call.
"""

from collections import defaultdict
from math import ceil

table = "matrices"  # makes lines such as A 0 1 5
BAND = 1  # how many rows or columns a band has
SIZE = 2  # rows and columns are numbered below it


def mapper(offset, line):
    text = line.partition("#")[0]
    fields = text.replace(",", " ").split()
    if not fields:
        return
    matrix, row, column, number = fields
    row, column = int(row), int(column)
    if max(row, column) >= SIZE:
        raise ValueError(
            "Set SIZE above the largest row or "
            "column number in the input.")
    cell = (matrix, row, column, float(number))
    for band in range(ceil(SIZE / BAND)):
        if matrix == "A":  # to every band of B
            yield (row // BAND, band), cell
        else:  # to every band of A
            yield (band, column // BAND), cell


def reducer(bands, values):
    cells = sorted(values)
    rows_of_b = defaultdict(list)
    for matrix, middle, column, b in cells:
        if matrix == "B":
            rows_of_b[middle].append((column, b))
    sums = defaultdict(float)
    for matrix, row, middle, a in cells:
        if matrix == "A":
            for column, b in rows_of_b[middle]:
                sums[row, column] += a * b
    yield from sorted(sums.items())
