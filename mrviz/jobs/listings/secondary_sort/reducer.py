import sys
from itertools import groupby

rows = (line.split() for line in sys.stdin)
for word, group in groupby(rows, lambda row: row[0]):
    previous, count = None, 0
    for _, site in group:
        if site != previous:
            count += 1
        previous = site
    print(f"{word}\t{count}")
