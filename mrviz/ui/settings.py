"""A widget for each setting."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

import streamlit as st

from mrviz import options
from mrviz.limits import MAX_REDUCERS, Refusal
from mrviz.ui.state import Desk, bound, select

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


def _value(desk: Desk, name: str) -> object:
    return getattr(desk.view.settings, options.BY_NAME[name].field)


def _setter(desk: Desk, name: str) -> Callable[[object], None]:
    return lambda value: desk.apply({name: value})


def _choice(name: str, label: str, width: int, desk: Desk) -> None:
    value, titles = _value(desk, name), dict(_CHOICES[name])
    if desk.page == "course" and value != "manual":
        titles.pop("manual", None)  # it needs keys to be assigned, and would be a dead end
    select(label, titles, bound(name, value, _setter(desk, name)), help=_HELP[name], width=width)


def _switch(name: str, label: str, desk: Desk) -> None:
    st.checkbox(label, help=_HELP[name], **bound(name, _value(desk, name), _setter(desk, name)))


def _keys(name: str, label: str, example: str, desk: Desk) -> None:
    text = options.BY_NAME[name].show(_value(desk, name))

    def changed(typed: str) -> None:
        desk.apply({name: typed})
        st.session_state[f"{name}-refused"] = (text, typed) if desk.problems else None

    # What was typed stays in the box after a refusal, so that it can be mended.
    refused = st.session_state.get(f"{name}-refused")
    link = bound(name, refused[1] if refused and refused[0] == text else text, changed)
    st.text_input(label, placeholder=example, help=_HELP[name], width=240, **link)


def _reducers(desk: Desk) -> None:
    link = bound("reducers", _value(desk, "reducers"), _setter(desk, "reducers"))
    st.number_input("Reducers", 0, MAX_REDUCERS, help=_HELP["reducers"], width=124, **link)


def _splits(desk: Desk) -> None:
    size, lines = desk.view.settings.split_size, desk.view.settings.split_lines
    way = "split-size" if size else "split-lines" if lines else "file"

    def choose(new: str) -> None:
        """Start from about three splits, whatever the size of the input."""
        data = b""
        with suppress(Refusal):
            data = max((file.data for file in desk.view.scenario.files), key=len)
        amount = len(data) if new == "split-size" else len(data.splitlines())
        desk.apply({"splits": "file"} if new == "file" else {new: max(1, -(-amount // 3))})

    select("Splits", _SPLITS, bound("splits", way, choose), help=_HELP["splits"], width=122)
    if size or lines:
        link = bound("split-amount", _capped(size or lines), _setter(desk, way))
        st.number_input("Bytes each" if size else "Lines each", 1, _LARGEST, width=124, **link)


def _spills(desk: Desk) -> None:
    every = _capped(desk.view.settings.spill_every)
    link = bound("spill-every", every or 0, lambda n: desk.apply({"spill-every": n or "never"}))
    label = "Pairs in a spill (0: no limit)"
    st.number_input(label, 0, _LARGEST, help=_HELP["spill-every"], width=240, **link)


def _seed(desk: Desk) -> None:
    if desk.view.settings.ties == "shuffled":
        seed = max(-_LARGEST, min(desk.view.settings.seed, _LARGEST))
        link = bound("seed", seed, _setter(desk, "seed"))
        st.number_input("Seed", step=1, help=_HELP["seed"], width=240, **link)


def _capped(number: int | None) -> int | None:
    return number and min(number, _LARGEST)


WIDGETS: dict[str, Callable[[Desk], None]] = {
    "splits": _splits,
    "reducers": _reducers,
    "partitioner": partial(_choice, "partitioner", "Partitioner", 140),
    "combiner": partial(_choice, "combiner", "Combiner", 130),
    "spill-every": _spills,
    "ties": partial(_choice, "ties", "Order of equal keys", 240),
    "seed": _seed,
    "cut-points": partial(_keys, "cut-points", "Cut points for key ranges", "such as h,s"),
    "assign": partial(_keys, "assign", "Keys sent by hand", "such as A:1,B:0"),
    "secondary-sort": partial(_switch, "secondary-sort", "Secondary sort"),
    "grouping": partial(_switch, "grouping", "The job's grouping"),
    "combiner-grouping": partial(_switch, "combiner-grouping", "The job's combiner grouping"),
}
MAIN = ("splits", "reducers", "partitioner", "combiner")


def more(desk: Desk) -> None:
    popover = st.popover("More", key="more", on_change="rerun")
    if popover.open:
        with popover:
            for name, widget in WIDGETS.items():
                if name not in MAIN:
                    widget(desk)
