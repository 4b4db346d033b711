"""A control for each setting. Its action has the name of the option in model/options.py."""

from collections.abc import Callable
from functools import partial
from typing import Any

from mrviz.engine.constants import LONGEST_VALUE, Constant
from mrviz.model import cluster as machines
from mrviz.model import options
from mrviz.model.limits import MAX_MACHINES, MAX_REDUCERS, MAX_SLOTS
from mrviz.model.option_style import CHOICES, label
from mrviz.ui.parts import controls
from mrviz.ui.state.run_state import RunState
from mrviz.views.words import clip

_LARGEST = 10**15  # a browser's numbers are exact up to about here
_MOST_CONSTANTS = 12
_OPTIONS = options.BY_NAME | machines.BY_NAME
_SHARES = (0, 0.05, 0.5, 0.8, 1)
_SPLITS = {"file": "One per file", "split-lines": "By lines", "split-size": "By bytes"}
_HELP = {
    "splits": "A split is the piece of input that one map task reads.",
    "reducers": "Each reducer gets one partition of the keys and writes one part file.",
    "partitioner": "It picks each key's reducer. A job that has none gets Hadoop's hash. Murmur3 "
    "is another hash, which mixes keys better. Key ranges gives each reducer a run of neighbours.",
    "combiner": "It shrinks a map task's output before that is sent to the reducers.",
    "spill-every": "A map task sorts its pairs and writes them to disk when it holds this many.",
    "ties": "Hadoop promises no order among pairs with equal keys.",
    "set": "This is a constant: a name in capitals at the top of the job. The code changes too.",
    "seed": "Each seed gives another random order.",
    "grouping": "Off: a group is the pairs with the same whole key.",
    "combiner-grouping": "Off: the combiner's groups are the pairs with the same whole key.",
    "secondary-sort": "Off: the sort looks only at what the grouping looks at.",
    "cut-points": "The first key of each range after the first. Leave it empty to sample them.",
    "assign": "Keys and their reducers. You can also click a pair in the figure.",
    "machines": "They are named A, B, C and so on.",
    "slots": "A slot runs one task at a time.",
    "racks": "A rack is a cabinet of machines. Reading within a rack is faster than between racks.",
    "replicas": "Each split is stored as a block. A replica is one machine's copy of a block.",
    "speculation": "A task that lags gets a second attempt, and the first to finish wins.",
    "new-replicas": "The name node has a dead machine's blocks copied to other machines.",
    "slow-start": "The share of the maps that must finish first. Hadoop calls this slow start.",
    "slow": "A machine, and how many times as long it takes. You can also click a machine.",
    "timeout": "A machine that sends no heartbeat for longer than this counts as dead.",
    "master-dies": "The second at which the master dies. A new one starts after the timeout.",
    "recovery": "A new master reads the old one's log, and keeps the tasks that were done.",
    "kill": "A machine, and the second at which it dies. You can also click a machine.",
}


def _value(state: RunState, name: str) -> Any:
    holder = state.view.cluster if name in machines.BY_NAME else state.view.settings
    return getattr(holder, _OPTIONS[name].field)


def _choice(name: str, state: RunState) -> str:
    return controls.select(label(name), name, CHOICES[name], _value(state, name), _HELP[name])


def _tick(name: str, state: RunState) -> str:
    return controls.tick(label(name), name, _value(state, name), _HELP[name])


def _text_box(name: str, example: str, state: RunState) -> str:
    text = state.refused.get(name, _OPTIONS[name].show(_value(state, name)))
    return controls.text_box(label(name), name, text, example, _HELP[name])


def _number(name: str, least: int, most: int, state: RunState) -> str:
    value = max(least, min(_value(state, name) or 0, most))
    return controls.number(label(name), name, value, (least, most), _HELP.get(name, ""))


def _splits(state: RunState) -> str:
    settings = state.view.settings
    way = "split-size" if settings.split_size else "split-lines" if settings.split_lines else "file"
    box = controls.select("Splits", "splits", _SPLITS, way, _HELP["splits"])
    if way == "file":
        return box
    return box + _number(way, 1, _LARGEST, state)


def _seed(state: RunState) -> str:
    is_used = state.view.settings.ties == "shuffled" or "random" in state.view.program.source
    return _number("seed", -_LARGEST, _LARGEST, state) if is_used else ""


def _constant(constant: Constant, state: RunState) -> str:
    name, value, action = constant.name, constant.value, f"set.{constant.name}"
    comment = clip(constant.comment[:1].upper() + constant.comment[1:], 200).rstrip(".")
    about = f"{comment}. {_HELP['set']}" if comment else _HELP["set"]
    if isinstance(value, int) and abs(value) <= _LARGEST:
        least = int(state.view.ranges.get(name, [-_LARGEST])[0])
        box = controls.number(name, action, value, (least, _LARGEST), about)
    else:
        box = controls.text_box(name, action, state.refused.get(name, str(value)), "", about)
    return controls.element("div", box, css="mv-constant")


def _constants(state: RunState) -> str:
    """A control for each of the job's first constants whose value fits in a box of one line."""
    fitting = [
        one
        for one in state.view.constants.values()
        if len(text := str(one.value)) <= LONGEST_VALUE and text.replace("\t", "").isprintable()
    ]
    return "".join(_constant(one, state) for one in fitting[:_MOST_CONSTANTS])


def _racks(state: RunState) -> str:
    return _number("racks", 1, _value(state, "machines"), state)


def _slow_start(state: RunState) -> str:
    now = _value(state, "slow-start")
    titles = {str(share): f"{share * 100:g}% of maps" for share in sorted({*_SHARES, now})}
    return controls.select(label("slow-start"), "slow-start", titles, str(now), _HELP["slow-start"])


def _recovery(state: RunState) -> str:
    return "" if _value(state, "master-dies") is None else _tick("recovery", state)


OF_THE_CLUSTER: dict[str, Callable[[RunState], str]] = {
    "machines": partial(_number, "machines", 1, MAX_MACHINES),
    "slots": partial(_number, "slots", 1, MAX_SLOTS),
    "racks": _racks,
    "replicas": partial(_number, "replicas", 1, MAX_MACHINES),
    "new-replicas": partial(_tick, "new-replicas"),
    "slow-start": _slow_start,
    "slow": partial(_text_box, "slow", "such as A:4"),
    "kill": partial(_text_box, "kill", "such as B@15"),
    "speculation": partial(_tick, "speculation"),
    "timeout": partial(_number, "timeout", 1, machines.LONGEST_TIMEOUT),
    "master-dies": partial(_text_box, "master-dies", "such as 15"),
    "recovery": _recovery,
}
CONTROLS: dict[str, Callable[[RunState], str]] = {
    "splits": _splits,
    "reducers": partial(_number, "reducers", 0, MAX_REDUCERS),
    "set": _constants,
    "partitioner": partial(_choice, "partitioner"),
    "combiner": partial(_choice, "combiner"),
    "spill-every": partial(_number, "spill-every", 0, _LARGEST),
    "ties": partial(_choice, "ties"),
    "seed": _seed,
    "cut-points": partial(_text_box, "cut-points", "such as h,s"),
    "assign": partial(_text_box, "assign", "such as A:1,B:0"),
    "secondary-sort": partial(_tick, "secondary-sort"),
    "grouping": partial(_tick, "grouping"),
    "combiner-grouping": partial(_tick, "combiner-grouping"),
}
MAIN = ("splits", "reducers", "set")


def control(name: str, state: RunState) -> str:
    """The control for a setting of the run or of the cluster, or for a constant of the job."""
    if name.isupper():
        constant = state.view.constants.get(name)  # a lesson's other version may lack it
        return _constant(constant, state) if constant else ""
    return (CONTROLS | OF_THE_CLUSTER)[name](state)
