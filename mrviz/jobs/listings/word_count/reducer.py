import sys
from itertools import groupby

rows = (line.split() for line in sys.stdin)
for word, group in groupby(rows, lambda row: row[0]):
    total = sum(int(count) for _, count in group)
    print(f"{word}\t{total}")
