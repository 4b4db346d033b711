"""Puts pairs into chips, and remembers which chips each chip came from."""

from collections import Counter, deque
from collections.abc import Iterable, Sequence
from typing import Any

import mmh3

from mrviz.engine.trace import Calls, Trace
from mrviz.engine.writables import as_text
from mrviz.views.figure.folding import Folding
from mrviz.views.steps import mapped_pairs
from mrviz.views.words import clip, fields, plural, show, why_partition

Chip = dict[str, Any]
_MOST_RESULTS = 300


class Board:
    def __init__(self, trace: Trace, folding: Folding) -> None:
        self.trace, self.folding = trace, folding
        self.chips: dict[str, Chip] = {}
        self.found: list[str] = []
        # The chips that now hold each pair or, for a pair not yet placed, that it came from.
        self.holders: list[tuple[str, ...]] = [()] * len(folding.tokens)
        self._mapped = mapped_pairs(trace)  # later pairs never met the partitioner
        self._names: dict[int, str] = {}
        self._cells: dict[str, str] = {}
        self._results: Counter[str] = Counter()

    def add_line(self, name: str, text: str, why: str, rest: int = 0) -> str:
        """A chip for one line, or for the `rest` of a split's lines."""
        kind = "rest" if rest else "line"
        self.chips[name] = {"kind": kind, "key": [clip(text, 90)], "n": rest or 1, "why": why}
        return name

    def descend(self, pairs: range, sources: tuple[str, ...]) -> None:
        self.holders[pairs.start : pairs.stop] = [sources] * len(pairs)

    def holding(self, pairs: Iterable[int]) -> list[str]:
        held = dict.fromkeys(map(self.holders.__getitem__, pairs))
        return list(dict.fromkeys(name for names in held for name in names))

    def follow(self, calls: Calls, results: bool = False) -> None:
        """Note that each call's output comes from the chips that hold its input."""
        tokens = self.folding.tokens
        if self.folding.level == "keys":
            # Most calls are for keys that have no chip of their own: do those all at once.
            rest = (pair for pair in calls.inputs if tokens[pair] is None)
            self.descend(calls.outputs, tuple(self.holding(rest)))
        for n in self.shown_calls(calls):
            given, written = calls[n]
            self.descend(written, tuple(self.holding(given)))
            if self.folding.level == "pairs":
                # Named after their earliest source, so that a chip keeps its name when a setting
                # changes and can be seen to move.
                source = min((self._names.get(pair, str(pair)) for pair in given), key=_origin)
                stem = _origin(source) if results else source
                self._names |= {pair: f"{stem}.{k}" for k, pair in enumerate(written)}
            if results:
                self._give_tokens(written)

    def _give_tokens(self, results: range) -> None:
        """Each result gets its own chip, up to a limit."""
        for pair in results[: _MOST_RESULTS - self._results.total()]:
            key = show(self.trace, self.trace.pairs.keys[pair])
            self._results[key] += 1
            folded = self.folding.level != "pairs"
            self.folding.tokens[pair] = (key, self._results[key]) if folded else pair

    def shown_calls(self, calls: Calls) -> Sequence[int]:
        """The calls whose key has a chip."""
        if self.folding.level != "keys":
            return range(len(calls))
        tokens, inputs = self.folding.tokens, calls.inputs
        starts = zip(range(len(calls)), [0, *calls.input_ends])
        return [n for n, start in starts if tokens[inputs[start]] is not None]

    def place(
        self, cell: str, pairs: Sequence[int], partition: int | None, tag: str = ""
    ) -> list[str]:
        """The chips for `pairs` in a cell, in order. `tag` keeps folded chips of one cell apart."""
        tokens = list(map(self.folding.tokens.__getitem__, pairs))
        counts, example = Counter(tokens), dict(zip(tokens, pairs))
        if None in counts:
            counts[None] = counts.pop(None)  # the rest come last
        names = {token: self._name(cell, tag, token) for token in counts}
        for token, name in names.items():
            if name not in self.chips:
                self.chips[name] = self._chip(cell, token, example[token], counts[token], partition)
                self.found += [name] * (token in self.folding.found and cell[0] == "m")
        for token, sources in dict.fromkeys(zip(tokens, map(self.holders.__getitem__, pairs))):
            known = self.chips[names[token]]["from"]
            known += [s for s in sources if s != names[token] and s not in known]
        holder = {token: (name,) for token, name in names.items()}
        deque(map(self.holders.__setitem__, pairs, map(holder.__getitem__, tokens)), maxlen=0)
        return list(names.values())

    def _name(self, cell: str, tag: str, token: Any) -> str:
        if self.folding.level == "pairs" and token is not None:
            return f"{cell[0]}{self._names.get(token, token)}"
        lane = cell.partition(".")[0] if cell[0] in "mp" else cell[0]
        name = f"{lane}{tag}:{mmh3.hash64(ascii(token))[0] % 2**40:x}"
        return name if self._cells.setdefault(name, cell) == cell else f"{name}:{cell}"

    def _chip(self, cell: str, token: Any, pair: int, count: int, partition: int | None) -> Chip:
        trace = self.trace
        chip: Chip = {"kind": "pair", "n": count, "partition": partition, "from": []}
        if token is None:
            why = f"{plural(count, 'pair')} with no chip of their own. Find a key to trace it."
            return chip | {"kind": "rest", "key": [f"{count:,} more"], "why": why}
        key, value = trace.pairs.keys[pair], trace.pairs.values[pair]
        chip["key"] = fields(trace, key)
        if count == 1 or self.folding.level != "keys":
            chip["value"] = show(trace, value)
        if cell[0] == "p" and partition is not None and pair < self._mapped:
            chip["why"] = why_partition(trace, key, partition)
            if trace.partitioner == "manual" and not trace.failure:
                chip["assign"] = as_text(key[0] if isinstance(key, tuple) else key)
        return chip


def _origin(name: str) -> int:
    return int(name.partition(".")[0])
