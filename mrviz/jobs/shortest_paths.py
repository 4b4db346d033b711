"""Find how far each node is from the start.

Each round looks one edge further.
"""

from math import inf

from mrviz.helpers import edge, lone_node

START = ""  # a node's name, or empty for the first
table = "weighted-graph"
picture = "graph"


def offer(node, state):
    distance, edges = state
    yield node, state  # keep the graph
    if distance < inf:
        for target, length in edges:
            yield target, distance + length


def nearest(node, values, context):
    best = inf
    for value in values:
        if isinstance(value, list):
            old, edges = value
        else:
            best = min(best, value)
    context.count("improved", best < old)
    yield node, [min(best, old), edges]


def driver(context):
    first = context.run(
        name="start", mapper=where,
        combiner=earliest, reducer=earliest)
    start = [place[2] for _, place in first.pairs]
    if START and not start:
        raise ValueError(f"there is no node {START}")
    last = context.run(
        name="edges", side={"start": start},
        mapper=read, reducer=gather)
    while True:
        last = context.run(
            last, name="step", value_type="json",
            mapper=offer, reducer=nearest)
        if not last.counters["improved"]:
            break
    context.run(
        last, name="result",
        mapper=only_distance, reducers=0)


# The rest starts the loop and tidies up after it.


def where(offset, line, context):
    nodes = [n for n, _ in read(offset, line)]
    if START:
        nodes = [n for n in nodes if n == START]
    if nodes:
        place = (context.file, offset, nodes[0])
        yield "first", place


def earliest(key, places):
    yield key, min(places)


def read(offset, line):
    found = edge(line)
    if found:
        node, target, length = found
        yield node, [target, length]
        yield target, []  # it is a node too
    elif lone_node(line):
        yield lone_node(line), []


def gather(node, edges, context):
    is_start = node in context.side["start"]
    edges = sorted(e for e in edges if e)
    yield node, [0 if is_start else inf, edges]


def only_distance(node, state):
    yield node, state[0]
