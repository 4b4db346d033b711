"""One round's output is the next one's input: one split for each of its part files."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, overload

from mrviz.engine.driver import scenario_of
from mrviz.engine.split import numbered
from mrviz.engine.write import output_line, separator_of
from mrviz.model.limits import Limits
from mrviz.model.trace import Round, Source, Split, Trace, writers


def new_round(whole: Trace, plan: Round, limits: Limits) -> Trace:
    """The trace of the next of `whole.rounds`, with nothing in it yet but the splits."""
    splits = whole.splits
    if plan.sources:
        parts = (split for index in plan.sources for split in _part_files(whole.rounds, index))
        splits = numbered(parts, limits)
    return Trace(scenario_of(plan, whole.scenario), round=plan, splits=splits)


def _part_files(rounds: list[Trace], index: int) -> Iterator[Split]:
    """They are read as a SequenceFile is: as the pairs that were written, and not as text."""
    earlier = rounds[index]
    folder = earlier.round.name if earlier.round else ""
    for name, (_, calls) in writers(earlier).items():
        source, size = (
            Source(index, earlier.pairs, calls.outputs),
            len(earlier.outputs[name].encode()),
        )
        offsets = range(len(calls.outputs))
        lines = _AsLines(source, separator_of(earlier))
        yield Split(f"{folder}/{name}", 0, size, offsets, lines, source=source)


def output_pairs(trace: Trace) -> Iterator[tuple[Any, Any]]:
    for _, calls in writers(trace).values():
        yield from zip(trace.pairs.keys_of(calls.outputs), trace.pairs.values_of(calls.outputs))


@dataclass(frozen=True)
class _AsLines(Sequence[str]):
    """Each pair as its line of the part file, made only when it is shown."""

    source: Source
    separator: str

    def __len__(self) -> int:
        return len(self.source.pairs)

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> list[str]: ...
    def __getitem__(self, index: int | slice) -> str | list[str]:
        if isinstance(index, slice):
            return [self[n] for n in range(len(self))[index]]
        _, table, pairs = self.source
        try:
            line = output_line(table.keys[pairs[index]], table.values[pairs[index]], self.separator)
        except (TypeError, ValueError):  # a job in the sandbox can forge its trace
            return ""
        return line.removesuffix("\n")
