"""Decides which pairs share a chip, and which tasks share a box, when a run is large."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import count, islice, repeat
from operator import itemgetter
from typing import Any, TypeVar

from mrviz.model.trace import Trace, mapped_pairs, pairs_in
from mrviz.views.words import fields, is_in_quotes, plural, show

T = TypeVar("T")
REST = 0  # the token of the pairs that have no chip of their own
EVERY_PAIR_UP_TO = 60
EQUAL_PAIRS_UP_TO = 300
MOST_LANES = 10
_HEAVY_KEYS = 24
_MOST_FOUND = 8
_TIMES = "× counts a chip's pairs."


class Level(Enum):
    PAIRS = auto()  # each pair has a chip
    EQUAL = auto()  # equal pairs share a chip
    KEYS = auto()  # each of the commonest keys has a chip, and all other keys share one


@dataclass(frozen=True)
class Folding:
    """Each pair has a number, its token. Pairs in one cell with the same token share a chip."""

    level: Level
    tokens: list[Hashable]  # what each token stands for, such as a key
    token_of: list[int]  # for each pair
    found: frozenset[int]  # the tokens of the key that was searched for
    note: str


def fold(trace: Trace, find: str = "", kept: Sequence[int] = ()) -> Folding:
    """Choose how far to fold a run.

    The key `find` always gets a chip, as do the keys of the pairs in `kept`.
    """
    mapped = mapped_pairs(trace)
    most = max(mapped, pairs_in(trace.combined), pairs_in(trace.segments))
    results = sum(len(calls.outputs) for calls in trace.reduced)
    stop = len(trace.pairs) - results
    keys = trace.pairs.keys[:stop]
    if trace.failure or not trace.reduced:  # the keys' types were not checked, so may not hash
        keys = [key if type(key) is str else _hashable(trace, key) for key in keys]
    weights = Counter(islice(keys, mapped))
    wanted = _matching(trace, weights, find)

    tokens: list[Hashable]
    if most > EQUAL_PAIRS_UP_TO:
        also = [keys[pair] for pair in kept if pair < stop]
        heavy = dict.fromkeys([*wanted, *_heaviest(trace, weights, keys), *also])
        note = f"Of {plural(len(weights), 'key')}, only the commonest are drawn. {_TIMES}"
        numbers = dict(zip(heavy, count(1)))
        level, tokens = Level.KEYS, [(key,) for key in heavy]
        token_of = list(map(numbers.get, keys, repeat(REST)))
        found = [numbers[key] for key in wanted]
    else:
        each: Sequence[Hashable] = range(stop)
        level, note = Level.PAIRS, ""
        if most > EVERY_PAIR_UP_TO:
            level, note = Level.EQUAL, f"Equal pairs are drawn once. {_TIMES}"
            each = [(key, _hashable(trace, value)) for key, value in zip(keys, trace.pairs.values)]
        numbers = dict(zip(dict.fromkeys(each), count(1)))
        tokens, token_of = list(numbers), [numbers[one] for one in each]
        found = [token for token, key in zip(token_of, keys) if key in wanted]
    token_of += [REST] * results
    return Folding(level, [None, *tokens], token_of, frozenset(found), note)


def pick(column: list[T], pairs: Sequence[int]) -> Sequence[T]:
    """Each pair's item in a list. On a million pairs, this is twice as fast as a loop."""
    if isinstance(pairs, range):
        return column[pairs.start : pairs.stop]
    return itemgetter(*pairs)(column) if len(pairs) > 1 else [column[pair] for pair in pairs]


def _hashable(trace: Trace, item: Any) -> Any:
    return item if isinstance(item, str | int | float) else show(trace, item, 1000)


def _matching(trace: Trace, weights: Counter[Any], find: str) -> list[Any]:
    """The keys that a search finds: by their whole text, or by their first field."""
    if not find:
        return []
    if find in weights:
        return [find]
    named = (key for key in weights if _is_named(trace, key, find))
    return list(islice(named, _MOST_FOUND))


def _is_named(trace: Trace, key: Any, name: str) -> bool:
    text = show(trace, key)
    return name in (text, fields(trace, key)[0]) or (trace.is_mrjob and is_in_quotes(name, text))


def _heaviest(trace: Trace, weights: Counter[Any], keys: list[Any]) -> list[Any]:
    """The commonest keys of each partition, so that every reducer has some to show."""
    if not trace.reduce_inputs:
        return [key for key, _ in weights.most_common(_HEAVY_KEYS)]
    lanes = trace.reduce_inputs[:MOST_LANES]
    each = max(3, _HEAVY_KEYS // len(lanes))
    chosen: list[Any] = []
    for pairs in lanes:
        present = dict.fromkeys(pick(keys, pairs))
        chosen += sorted(present, key=weights.__getitem__, reverse=True)[:each]
    return chosen


def lanes(count: int) -> list[range]:
    """The tasks that each box stands for. Past the limit, the last box takes all the rest."""
    if count <= MOST_LANES:
        return [range(n, n + 1) for n in range(count)]
    return [*lanes(MOST_LANES - 1), range(MOST_LANES - 1, count)]
