"""Builds the picture beside a job's rounds: a graph, points and centres, or points and a line.

A job asks for one with `picture = "graph"`, `"points"` or `"line"`. player/pictures.js draws it.
"""

import cmath
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any, Literal, TypedDict, TypeVar

from mrviz.engine.rounds import output_pairs
from mrviz.engine.source import declared
from mrviz.helpers import edge, lone_node, point
from mrviz.model.trace import Trace
from mrviz.views.figure.lines import RecordIndex
from mrviz.views.words import clip, show

T = TypeVar("T")
Point = Sequence[float]
_MOST_NODES, _IN_A_RING, _MOST_EDGES = 14, 7, 60
_MOST_POINTS, _MOST_CENTRES = 300, 20
_LAYOUT_ROUNDS = 60


class NodeState(TypedDict):
    text: str
    share: float | None


class Graph(TypedDict):
    kind: Literal["graph"]
    note: str
    nodes: list[tuple[str, float, float]]
    edges: list[tuple[int, int, str]]
    states: list[list[NodeState]]


class Clusters(TypedDict):
    before: list[Point]
    keys: list[int | None]
    after: list[Point]


class Points(TypedDict):
    kind: Literal["points"]
    note: str
    points: list[Point]
    states: list[Clusters]


class Line(TypedDict):
    slope: float
    intercept: float
    equation: str


class LineStep(TypedDict):
    before: Line | None
    after: Line | None
    is_worse: bool


class FittedLine(TypedDict):
    kind: Literal["line"]
    note: str
    points: list[Point]
    states: list[LineStep]


Picture = Graph | Points | FittedLine


def picture(trace: Trace, shown: list[Trace], hides_last: bool) -> Picture | None:
    """The picture that the job asks for, with one state for each round that is `shown`."""
    kind = declared(trace.scenario.job.source, "picture")
    if kind == "graph":
        return _graph(trace, shown, hides_last)
    if kind not in ("points", "line"):
        return None
    every = [(record, found) for record, found in _read(trace, point) if len(found) > 1]
    if not every:
        return None
    drawn = every[:: math.ceil(len(every) / _MOST_POINTS)]
    note = f"{len(drawn):,} of the {len(every):,} points." if len(drawn) < len(every) else ""
    if len(drawn[0][1]) > 2:
        note = f"{note} Only the first two numbers of each.".strip()
    points: list[Point] = [found[:2] for _, found in drawn]
    rounds = [(one, hides_last and one is shown[-1]) for one in shown]
    if kind == "line":
        all_points = [found for _, found in every]
        steps = [_line_step(one, all_points, is_hidden) for one, is_hidden in rounds]
        return {"kind": "line", "note": note, "points": points, "states": steps}
    records = [record for record, _ in drawn]
    states = [_clusters(one, records, is_hidden) for one, is_hidden in rounds]
    return {"kind": "points", "note": note, "points": points, "states": states}


def _read(trace: Trace, parse: Callable[[str], T | None]) -> Iterator[tuple[RecordIndex, T]]:
    """What `parse` makes of each input line that it can read."""
    for n, split in enumerate(trace.splits):
        for record, line in enumerate(split.lines):
            with suppress(ValueError):
                if found := parse(line):
                    yield (n, record), found


def _is_number(item: Any) -> bool:
    return type(item) is float or (type(item) is int and abs(item) < 1e300)


def _graph(trace: Trace, shown: list[Trace], hides_last: bool) -> Graph | None:
    edges = [found for _, found in _read(trace, edge)]
    linked = [node for start, end, _ in edges for node in (start, end)]
    nodes = every = list(dict.fromkeys(linked + [node for _, node in _read(trace, lone_node)]))
    if not nodes:
        return None
    by_round = [node_numbers(one) for one in (shown[:-1] if hides_last else shown)]
    last: dict[Any, float] = next(filter(None, reversed(by_round)), {})
    is_rank = math.isclose(sum(last.values()), 1, abs_tol=0.01) and max(last.values()) < 1
    if len(every) > _MOST_NODES:
        sign = -1 if is_rank else 1
        nodes = sorted(every, key=lambda node: sign * last.get(node, sign * math.inf))[:_MOST_NODES]
    index = {node: n for n, node in enumerate(nodes)}
    drawn = {(index[a], index[b]): length for a, b, length in edges if {a, b} <= index.keys()}
    has_lengths = not is_rank and any(length != 1 for length in drawn.values())
    which = "highest" if is_rank else "lowest"
    note = f"The {len(nodes)} nodes of {len(every):,} with the {which} numbers."
    return {
        "kind": "graph",
        "note": note if len(nodes) < len(every) else "",
        "nodes": [
            (clip(node, 6), round(at.real, 3), round(at.imag, 3))
            for node, at in zip(nodes, _layout(len(nodes), list(drawn)))
        ],
        "edges": [
            (*ends, show(trace, length, 6) if has_lengths else "")
            for ends, length in islice(drawn.items(), _MOST_EDGES)
        ],
        "states": [
            [_node_state(numbers.get(node), is_rank) for node in nodes] for numbers in by_round
        ],
    }


def node_numbers(trace: Trace) -> dict[Any, float]:
    """Each node's number: the value that a round wrote for it, or that value's first item."""
    pairs = () if trace.failure else output_pairs(trace)
    firsts = ((key, one[0] if one and isinstance(one, list | tuple) else one) for key, one in pairs)
    return {show(trace, key, 1000): number for key, number in firsts if _is_number(number)}


def _node_state(number: float | None, is_rank: bool) -> NodeState:
    if number is None or not math.isfinite(number):
        return {"text": "" if number is None else "∞", "share": None}
    return {
        "text": f"{number:.3g}" if is_rank else f"{number:g}",
        "share": number if is_rank else None,
    }


def _layout(nodes: int, edges: list[tuple[int, int]]) -> list[complex]:
    """Each node's position. A few nodes stand in a ring.

    More start in a ring and are then moved, by a little less each time: all nodes push each other
    away, and an edge pulls its two ends together. Nodes with no edge between them pull weakly,
    which keeps the parts of a graph that is not connected in one picture.
    """
    turn = 0.5 + (1 / 8 if nodes == 4 else 0)  # four nodes make a square, not a diamond
    positions = [cmath.rect(1, math.tau * (n / nodes + turn)) for n in range(nodes)]
    linked = {*edges, *((b, a) for a, b in edges)}
    for remaining in range(_LAYOUT_ROUNDS if nodes > _IN_A_RING else 0, 0, -1):
        for n, here in enumerate(positions):
            force = 0j
            for other, there in enumerate(positions):
                if distance := abs(here - there):
                    pull = distance * (1 if (n, other) in linked else 0.05)
                    force += (here - there) * (0.3 / distance**4 - pull)
            positions[n] += cmath.rect(0.5 * remaining / _LAYOUT_ROUNDS, cmath.phase(force))
    return positions


def _clusters(trace: Trace, records: list[RecordIndex], is_hidden: bool) -> Clusters:
    """The centres that a round was given, each point's key, and the centres that it wrote."""
    given = trace.round.side.get("centres") if trace.round else None
    if not (isinstance(given, list) and all(map(_is_point, given))):
        return {"before": [], "keys": [], "after": []}
    before = [centre[:2] for centre in given[:_MOST_CENTRES]]
    if is_hidden or trace.failure or any(split.source for split in trace.splits):
        return {"before": before, "keys": [], "after": before}
    written = {key: one for key, one in output_pairs(trace) if type(key) is int and _is_point(one)}
    keys = (trace.pairs.keys_of(trace.mapped[n][record].outputs) for n, record in records)
    return {
        "before": before,
        "keys": [key[0] if key and type(key[0]) is int else None for key in keys],
        "after": [written.get(n, centre)[:2] for n, centre in enumerate(before)],
    }


def _is_point(item: Any) -> bool:
    is_row = isinstance(item, list | tuple) and len(item) > 1
    return is_row and all(_is_number(one) and math.isfinite(one) for one in item)


def _line_step(trace: Trace, points: Sequence[Point], is_hidden: bool) -> LineStep:
    """The line that a round was given, the line that it wrote, and whether that one fits worse."""
    before = _line(trace.round.side) if trace.round else None
    pairs = () if is_hidden or trace.failure else output_pairs(trace)
    after = _line({key: value for key, value in pairs if type(key) is str})
    if not (before and after):
        return {"before": before, "after": after, "is_worse": False}
    rounding = 1e-9 * _error(points, 0, 0)
    was, now = (_error(points, line["slope"], line["intercept"]) for line in (before, after))
    return {"before": before, "after": after, "is_worse": not now <= was + rounding}


def _line(values: Mapping[str, Any]) -> Line | None:
    if not _is_point([values.get("slope"), values.get("intercept")]):
        return None
    slope, intercept = float(values["slope"]), float(values["intercept"])
    sign = "-" if intercept < 0 else "+"
    equation = f"y = {slope:.3g}x {sign} {abs(intercept):.3g}"
    return {"slope": slope, "intercept": intercept, "equation": equation}


def _error(points: Sequence[Point], slope: float, intercept: float) -> float:
    misses = (slope * one[0] + intercept - one[1] for one in points)
    return sum(miss * miss for miss in misses)
