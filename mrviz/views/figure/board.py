"""Puts pairs into chips, and records which chips each chip came from.

A chip is one small box in the figure. It stands for a line, a pair, or several folded pairs.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

import mmh3

from mrviz.engine.writables import as_text
from mrviz.model.trace import Calls, Trace, mapped_pairs
from mrviz.views.figure.folding import REST, Folding, Level, pick
from mrviz.views.figure.scene_types import Chip
from mrviz.views.words import clip, fields, plural, show, why_partition

_MOST_RESULTS = 300
_SHORT_VALUE = 8  # characters; a longer value is not repeated after its key


class Column(Enum):
    """The figure's columns. The id of a cell or a chip starts with its column's letter."""

    SPLIT = "s"
    MAP = "m"
    PARTITION = "p"
    REDUCE = "r"
    OUTPUT = "o"


class Cell(NamedTuple):
    """One box of the figure. A partition's box is in a map lane, and is meant for a reducer."""

    column: Column
    lane: int
    reducer_lane: int | None = None

    @property
    def id(self) -> str:
        reducer = "" if self.reducer_lane is None else f".{self.reducer_lane}"
        return f"{self.column.value}{self.lane}{reducer}"


@dataclass(eq=False, slots=True)
class _Bundle:
    """Pairs that have one token and move together, so that one update moves them all."""

    token: int
    chips: tuple[str, ...]  # the chip that holds them or, until they are moved, their sources


class _Share(NamedTuple):
    """A bundle's part of a sequence of pairs."""

    size: int
    first_pair: int


class Board:
    def __init__(self, trace: Trace, folding: Folding) -> None:
        self.trace, self.folding = trace, folding
        self.chips: dict[str, Chip] = {}
        self.found: list[str] = []  # the map step's chips for the key that was searched for
        self.legend = ""  # explains a sign that some chip uses
        self._bundle_of = [_Bundle(REST, ())] * len(trace.pairs)
        # Counting a large segment is slow, so it is done once. The key is the id of its pairs.
        self._counted: dict[int, tuple[Sequence[int], dict[_Bundle, _Share]]] = {}
        self._mapped = mapped_pairs(trace)  # later pairs never met the partitioner
        self._lineages: dict[int, tuple[int, ...]] = {}
        self._children: Counter[tuple[bool, tuple[int, ...]]] = Counter()
        self._first_cells: dict[str, Cell] = {}
        self._results: Counter[str] = Counter()

    def add_line(self, chip_id: str, text: str, why: str, rest: int = 0) -> str:
        """Add a chip for one line, or for the `rest` of a split's lines."""
        self.chips[chip_id] = Chip(
            kind="rest" if rest else "line", key=[clip(text, 90)], n=rest or 1, why=why
        )
        return chip_id

    def set_sources(self, pairs: range, sources: tuple[str, ...]) -> None:
        """Record the chips that some newly written pairs came from."""
        tokens = pick(self.folding.token_of, pairs)
        bundles = {token: _Bundle(token, sources) for token in set(tokens)}
        self._bundle_of[pairs.start : pairs.stop] = map(bundles.__getitem__, tokens)

    def separate(self, pairs: Sequence[int]) -> None:
        """Let these pairs move without the others that their map task wrote."""
        bundle_of, bundles = self._bundle_of, pick(self._bundle_of, pairs)
        shares = _shares(pairs, bundles)
        copies = {bundle: _Bundle(bundle.token, bundle.chips) for bundle in shares}
        for pair, bundle in zip(pairs, bundles):
            bundle_of[pair] = copies[bundle]
        self._counted[id(pairs)] = pairs, {copies[one]: share for one, share in shares.items()}

    def holding(self, pairs: Sequence[int]) -> list[str]:
        """The chips that now hold these pairs."""
        counted = self._counted.get(id(pairs))
        bundles = counted[1] if counted else dict.fromkeys(pick(self._bundle_of, pairs))
        return list({chip: None for bundle in bundles for chip in bundle.chips})

    def follow(self, calls: Calls, are_results: bool = False) -> dict[int, list[str]]:
        """Record that each call's output comes from the chips that hold its input.

        Returns those chips for each call that is shown, by the call's index.
        """
        needs_all = self.folding.level is Level.KEYS or calls.cleanup
        held = self.holding(calls.inputs) if needs_all else []
        # In a large run most calls are for keys with no chip. Their output comes from "N more".
        self.set_sources(calls.outputs, tuple(c for c in held if self.chips[c]["kind"] == "rest"))
        for written, sources in ((calls.setup, []), (calls.cleanup, held)):
            if written:
                self._give_tokens(written)
                self.set_sources(written, tuple(sources))
        inputs = {}
        for n in self.shown_calls(calls):
            given, written = calls[n]
            inputs[n] = self.holding(given)
            if are_results:
                self._give_tokens(written)
            self.set_sources(written, tuple(inputs[n]))
            if self.folding.level is Level.PAIRS:
                self._record_lineage(given, written, are_results)
        return inputs

    def _record_lineage(self, given: Sequence[int], written: range, are_results: bool) -> None:
        """Number a call's pairs after the earliest mapped pair that led to them.

        A chip's id is made from this, so it stays the same when a setting changes, and the chip
        can be seen to move. A result skips the combiner's part, which a setting may remove.
        """
        parent = min(map(self._lineage, given))
        parent = parent[:1] if are_results else parent
        for pair in written:
            self._lineages[pair] = (*parent, self._children[are_results, parent])
            self._children[are_results, parent] += 1

    def _lineage(self, pair: int) -> tuple[int, ...]:
        return self._lineages.get(pair, (pair,))

    def _give_tokens(self, results: range) -> None:
        """Give each result a chip of its own, up to a limit."""
        for pair in results[: _MOST_RESULTS - self._results.total()]:
            key = show(self.trace, self.trace.pairs.keys[pair])
            self._results[key] += 1
            self.folding.token_of[pair] = len(self.folding.tokens)
            self.folding.tokens.append((key, self._results[key]))

    def shown_calls(self, calls: Calls) -> Sequence[int]:
        """The indexes of the calls whose key has a chip."""
        if self.folding.level is not Level.KEYS or not calls:
            return range(len(calls))
        token_of, inputs = self.folding.token_of, calls.inputs
        starts = [0, *calls.input_ends[: len(calls) - 1]]
        return [n for n, start in enumerate(starts) if token_of[inputs[start]] != REST]

    def move(
        self,
        cell: Cell,
        pairs: Sequence[int],
        partition: int | None,
        tag: str = "",
        as_written: bool = False,
    ) -> list[str]:
        """Move `pairs` into a cell, and return their chips in order.

        `tag` keeps apart the folded chips that one cell has at different steps. With `as_written`,
        the chips are in the order that their pairs were written, and not in that of `pairs`.
        """
        counted = self._counted.get(id(pairs))
        shares = counted[1] if counted else _shares(pairs, pick(self._bundle_of, pairs))
        by_token: dict[int, list[_Bundle]] = {}
        for bundle in (
            sorted(shares, key=lambda one: shares[one].first_pair) if as_written else shares
        ):
            by_token.setdefault(bundle.token, []).append(bundle)
        moved = []
        for token in sorted(by_token, key=lambda token: token == REST):
            bundles = by_token[token]
            pair = shares[bundles[0]].first_pair
            chip_id = self._chip_id(cell, tag, token, pair)
            if chip_id not in self.chips:
                count = sum(shares[bundle].size for bundle in bundles)
                self.chips[chip_id] = chip = self._chip(cell, token, pair, count)
                chip["partition"] = partition
                chip["from"] = list({c: None for bundle in bundles for c in bundle.chips})
                if token in self.folding.found and cell.column is Column.MAP:
                    self.found.append(chip_id)
            for bundle in bundles:
                bundle.chips = (chip_id,)
            moved.append(chip_id)
        return moved

    def _chip_id(self, cell: Cell, tag: str, token: int, pair: int) -> str:
        letter = cell.column.value
        if self.folding.level is Level.PAIRS and token != REST:
            return letter + ".".join(map(str, self._lineage(pair)))
        # The id leaves out the reducer where it can, so a chip moves when the partitioner changes.
        lane = cell.lane if cell.column in (Column.MAP, Column.PARTITION) else ""
        digest = mmh3.hash64(ascii(self.folding.tokens[token]))[0] % 2**40
        chip_id = f"{letter}{lane}{tag}:{digest:x}"
        is_first = self._first_cells.setdefault(chip_id, cell) == cell
        return chip_id if is_first else f"{chip_id}:{cell.id}"

    def _chip(self, cell: Cell, token: int, pair: int, count: int) -> Chip:
        trace = self.trace
        if token == REST:
            why = f"{plural(count, 'pair')} with no chip of their own. Find a key to trace it."
            return Chip(kind="rest", key=[f"{count:,} more"], n=count, why=why)
        key = trace.pairs.keys[pair]
        chip = Chip(kind="pair", key=fields(trace, key), n=count)
        if count == 1 or self.folding.level is not Level.KEYS:
            chip["value"] = value = show(trace, trace.pairs.values[pair])
            if len(chip["key"]) > 1 and value == chip["key"][-1] and len(value) > _SHORT_VALUE:
                chip["value"], self.legend = "=", "= means that the value is the key's last field."
        if cell.column is Column.PARTITION and pair < self._mapped:
            n = trace.split_of(pair)
            partition = trace.partitions[n][pair - trace.mapped[n].outputs.start]
            chip["why"] = why_partition(trace, key, partition)
            if trace.partitioner == "manual" and not trace.failure:
                chip["assign"] = as_text(key[0] if isinstance(key, tuple) else key)
        return chip


def _shares(pairs: Sequence[int], bundles: Sequence[_Bundle]) -> dict[_Bundle, _Share]:
    """Count the pairs of each bundle. `bundles` has an item for each pair."""
    shares, position = {}, 0
    for bundle, size in Counter(bundles).items():
        position = bundles.index(bundle, position)
        shares[bundle] = _Share(size, pairs[position])
    return shares
