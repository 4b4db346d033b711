"""Sort points into K clusters.

Each round moves every centre to the mean of the
points that are nearest to it.
"""

from math import dist

from mrviz.helpers import point

K = 2  # how many clusters
table = "points"
picture = "points"


def nearest(found, centres):
    gaps = [dist(found, c) for c in centres]
    return gaps.index(min(gaps)) if gaps else None


def assign(offset, line, context):
    found = point(line)
    if found:
        side = context.side
        cluster = nearest(found, side["centres"])
        yield cluster, [1, *found]  # count, sums
        was = nearest(found, side["before"])
        context.count(
            "points that moved", cluster != was)


def add(cluster, parts):
    yield cluster, [sum(c) for c in zip(*parts)]


def mean(cluster, parts):
    count, *sums = [sum(c) for c in zip(*parts)]
    yield cluster, [s / count for s in sums]


def driver(context):
    centres, before = first_centres(context), []
    while True:
        side = {"centres": centres, "before": before}
        last = context.run(
            name="move", side=side,
            mapper=assign, combiner=add, reducer=mean)
        if not last.counters["points that moved"]:
            break
        before = list(centres)
        for cluster, centre in last.pairs:
            centres[cluster] = centre


# The rest starts from the first K different points.


def first_centres(context):
    first = context.run(
        name="start", mapper=where,
        combiner=earliest, reducer=earliest)
    if len(first.pairs) < K:
        raise ValueError(
            f"K is {K}, but the number of different "
            f"points is {len(first.pairs)}")
    return [place[2] for _, place in first.pairs]


def where(offset, line, context):
    found = point(line)
    if found:
        yield "first", (context.file, offset, found)


def earliest(key, places):
    first = {}
    for place in sorted(places):
        first.setdefault(tuple(place[2]), place)
    for place in list(first.values())[:K]:
        yield key, place
