"""A control for each setting."""

from collections.abc import Callable
from functools import partial
from typing import Any

from mrviz.model import options
from mrviz.model.limits import MAX_REDUCERS
from mrviz.ui import controls
from mrviz.ui.desk import Desk

_LARGEST = 10**15  # a browser's numbers are exact up to about here
_CHOICES = {
    "partitioner": {
        "job": "The job's",
        "hash": "Hadoop's hash",
        "murmur": "Murmur3 hash",
        "range": "Key ranges",
        "manual": "By hand",
    },
    "combiner": {"job": "The job's", "reducer": "The reducer", "none": "None"},
    "ties": {"arrival": "As they arrive", "reversed": "Reversed", "shuffled": "At random"},
}
_SPLITS = {"file": "One per file", "split-lines": "By lines", "split-size": "By bytes"}
_HELP = {
    "splits": "A split is the piece of input that one map task reads.",
    "reducers": "Each reducer gets one partition of the keys and writes one part file.",
    "partitioner": "It picks each key's reducer. A job that has none gets Hadoop's hash. Murmur3 "
    "is another hash, which mixes keys better. Key ranges gives each reducer a run of neighbours.",
    "combiner": "It shrinks a map task's output before that is sent to the reducers.",
    "spill-every": "A map task sorts its pairs and writes them to disk when it holds this many.",
    "ties": "Hadoop promises no order among pairs with equal keys.",
    "seed": "Each seed gives another random order.",
    "grouping": "Off: a group is the pairs with the same whole key.",
    "combiner-grouping": "Off: the combiner's groups are the pairs with the same whole key.",
    "secondary-sort": "Off: the sort looks only at what the grouping looks at.",
    "cut-points": "The first key of each range after the first. Leave it empty to sample them.",
    "assign": "Keys and their reducers. You can also click a pair in the figure.",
}


def _value(desk: Desk, name: str) -> Any:
    return getattr(desk.view.settings, options.BY_NAME[name].field)


def _choice(name: str, label: str, desk: Desk) -> str:
    return controls.select(label, name, _CHOICES[name], _value(desk, name), _HELP[name])


def _tick(name: str, label: str, desk: Desk) -> str:
    return controls.tick(label, name, _value(desk, name), _HELP[name])


def _keys(name: str, label: str, example: str, desk: Desk) -> str:
    text = desk.refused.get(name, options.BY_NAME[name].show(_value(desk, name)))
    return controls.text(label, name, text, example, _HELP[name])


def _number(name: str, label: str, least: int, most: int, desk: Desk) -> str:
    value = max(least, min(_value(desk, name) or 0, most))
    return controls.number(label, name, value, (least, most), _HELP.get(name, ""))


def _splits(desk: Desk) -> str:
    settings = desk.view.settings
    way = "split-size" if settings.split_size else "split-lines" if settings.split_lines else "file"
    box = controls.select("Splits", "splits", _SPLITS, way, _HELP["splits"])
    if way == "file":
        return box
    return box + _number(
        way, "Bytes each" if settings.split_size else "Lines each", 1, _LARGEST, desk
    )


def _seed(desk: Desk) -> str:
    shuffled = desk.view.settings.ties == "shuffled"
    return _number("seed", "Seed", -_LARGEST, _LARGEST, desk) if shuffled else ""


CONTROLS: dict[str, Callable[[Desk], str]] = {
    "splits": _splits,
    "reducers": partial(_number, "reducers", "Reducers", 0, MAX_REDUCERS),
    "partitioner": partial(_choice, "partitioner", "Partitioner"),
    "combiner": partial(_choice, "combiner", "Combiner"),
    "spill-every": partial(_number, "spill-every", "Pairs in a spill (0: no limit)", 0, _LARGEST),
    "ties": partial(_choice, "ties", "Order of equal keys"),
    "seed": _seed,
    "cut-points": partial(_keys, "cut-points", "Cut points for key ranges", "such as h,s"),
    "assign": partial(_keys, "assign", "Keys sent by hand", "such as A:1,B:0"),
    "secondary-sort": partial(_tick, "secondary-sort", "Secondary sort"),
    "grouping": partial(_tick, "grouping", "The job's grouping"),
    "combiner-grouping": partial(_tick, "combiner-grouping", "The job's combiner grouping"),
}
MAIN = ("splits", "reducers", "partitioner", "combiner")
