import sys

for line in sys.stdin:
    word, site = line.split()
    print(f"{word}\t{site}")
