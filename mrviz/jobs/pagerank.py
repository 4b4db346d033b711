"""Rank pages by the links that lead to them.

In each round, every page shares out its rank among
the pages that it links to.
"""

from mrviz.helpers import edge, lone_node

FOLLOW = 0.85  # damping: how often a link is followed
BILLION = 10**9  # a counter holds only whole numbers
table = "graph"
picture = "graph"


def spread(page, state):
    rank, links = state
    yield page, state  # keep the graph
    for target in links:
        yield target, rank / len(links)


def add(page, values, context):
    received = 0
    for value in values:
        if isinstance(value, list):
            old, links = value
        else:
            received += value
    pages = context.side["pages"]
    received += context.side["stuck"] / pages
    rank = (1 - FOLLOW) / pages + FOLLOW * received
    yield page, [rank, links]

    change = round(abs(rank - old) * BILLION)
    context.count("change, in billionths", change)
    # A page with no links out is a dead end.
    stuck = 0 if links else round(rank * BILLION)
    context.count("stuck, in billionths", stuck)


def driver(context):
    last = graph = context.run(
        name="links", mapper=read, reducer=list_links)
    pages = last.counters["REDUCE_OUTPUT_RECORDS"]
    stuck = last.counters["dead ends"] / max(pages, 1)
    while True:
        step = begin if last is graph else spread
        last = context.run(
            last, name="rank", value_type="json",
            mapper=step, reducer=add,
            side={"pages": pages, "stuck": stuck})
        sums = last.counters
        stuck = sums["stuck, in billionths"] / BILLION
        change = sums["change, in billionths"]
        if change < BILLION / 10_000:
            break
    context.run(
        last, name="result",
        mapper=only_rank, reducers=0)


# The rest starts the loop and tidies up after it.


def read(offset, line):
    found = edge(line)
    if found:
        page, target, _ = found
        yield page, target
        yield target, ""  # it is a page too
    elif lone_node(line):
        yield lone_node(line), ""


def list_links(page, targets, context):
    links = sorted(set(targets) - {""})
    context.count("dead ends", not links)
    yield page, links


def begin(page, links, context):
    rank = 1 / context.side["pages"]
    yield from spread(page, [rank, links])


def only_rank(page, state):
    yield page, state[0]
