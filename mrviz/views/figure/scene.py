"""Turns the trace of one round into the scene that the player draws.

A lane is one row of boxes. It shows one task or, past the limit on lanes, all remaining tasks.
"""

from collections.abc import Callable, Sequence
from itertools import chain, islice

from mrviz.analysis.calls import failed_call
from mrviz.engine.side import side_of
from mrviz.model.call_id import ROLES, CallId, Hook
from mrviz.model.failure import Task
from mrviz.model.trace import Call, Calls, Segment, Trace, joined, mapped_pairs, pairs_in
from mrviz.views import markup
from mrviz.views.captions import why_numbered
from mrviz.views.code import snippet, source_lines, with_hooks
from mrviz.views.figure.board import Board, Cell, Column
from mrviz.views.figure.calls import (
    code_of,
    group_call,
    hook_call,
    map_call,
    printed_lines,
    read_or_written_by,
)
from mrviz.views.figure.folding import MOST_LANES, Level, fold, lanes
from mrviz.views.figure.lines import RecordIndex, shown_lines
from mrviz.views.figure.scene_types import (
    Band,
    CalledLines,
    CallText,
    ChipRow,
    Counts,
    Highlighted,
    MapLane,
    ReducerLane,
    Scene,
    SceneCall,
    SceneStep,
)
from mrviz.views.steps import Step, caption, nearest_step, steps_of
from mrviz.views.words import clip, plural, rounded

Cells = dict[Cell, list[ChipRow]]
_MOST_BRACKETS = 6
COUNTERS = ("lines read", "pairs mapped", "pairs shuffled", "groups", "lines written")


def build_scene(
    trace: Trace, find: str = "", stop: str | None = None, focus: CallId | None = None
) -> Scene:
    """Build one round's scene. With `stop`, it ends at that step."""
    scene = SceneBuilder(trace, find, focus).up_to(stop)
    scene["source"] = source_of(trace)
    return scene


def source_of(trace: Trace) -> Highlighted:
    return markup.highlight("\n".join(source_lines(trace.scenario.job.source)))


class SceneBuilder:
    """Has a method for each step, which moves the pairs and returns the cells that changed."""

    def __init__(self, trace: Trace, find: str, focus: CallId | None = None) -> None:
        """The call `focus` is drawn even if its line and its keys would be folded away."""
        self.trace, self.find = trace, find
        self.focus_line, focus_pairs = read_or_written_by(trace, focus)
        self.board = Board(trace, fold(trace, find, focus_pairs))
        self.printed = printed_lines(trace)
        self.other_calls: dict[str, str] = {}  # by a result's chip, the unlisted call that wrote it
        self.maps = lanes(len(trace.splits))
        self.reducers = lanes(trace.scenario.settings.reducers)
        self.counters: Counts = [None] * len(COUNTERS)
        self.calls: list[SceneCall] = []  # of the step that is being built
        # A large run draws only some keys, so show 30 calls and not 150.
        self.most_calls = 30 if self.board.folding.level is Level.KEYS else 150
        self.bands: list[Band] = []
        self.lines: dict[RecordIndex, str] = {}  # the chip of each line that is drawn
        self.other_lines: dict[int, str] = {}  # by lane, the chip for the lines that are not

    def up_to(self, stop: str | None) -> Scene:
        trace, every = self.trace, steps_of(self.trace)
        builders: dict[str, Callable[[], Cells]] = {
            "split": self._split,
            "map": self._map,
            "partition": self._partition,
            "sort": lambda: self._partition_cells(trace.spills),
            "combine": lambda: self._combine(trace.combined, "c", merged_only=False),
            "merge-spills": lambda: self._partition_cells(trace.merged_spills, "m"),
            "combine-again": lambda: self._combine(trace.segments, "a", merged_only=True),
            "shuffle": self._shuffle,
            "merge": self._merge,
            "group": self._group,
            "reduce": self._reduce,
            "output": self._output,
        }
        shown = every[: every.index(nearest_step(every, stop)) + 1]
        steps: list[SceneStep] = []
        failed: list[str] = []
        for step in shown:
            self.calls = []
            failed = self.board.holding(trace.failure.pairs) if trace.failure else []
            cells = builders[step.name]()
            steps.append(
                {
                    "name": step.name,
                    "title": step.title,
                    "caption": caption(trace, step),
                    "cells": {cell.id: rows for cell, rows in cells.items()},
                    "stress": trace.looks_at.get(step.looks or "") or None,
                    "counters": list(self.counters),
                    "calls": self.calls,
                    "code": code_of(trace, step.role) if step.role and self.calls else None,
                    "runs": self._called_lines(step),
                }
            )
        if trace.failure and trace.failure.record_index in self.lines:
            failed.append(self.lines[trace.failure.record_index])
        missing = (
            f"No mapper wrote the key “{clip(self.find, 60)}”. Check its spelling and capitals."
        )
        reads_pairs = bool(trace.round and trace.round.sources)
        return {
            "maps": [self._map_lane(lane) for lane in self.maps],
            "reducers": [self._reducer_lane(lane) for lane in self.reducers],
            "chips": self.board.chips,
            "steps": steps,
            "bands": self.bands,
            "counters": ("pairs read", *COUNTERS[1:]) if reads_pairs else COUNTERS,
            "failed": failed if trace.failure and shown == every else None,
            "failedCall": str(failed_call(trace) or "") if shown == every else "",
            "otherCalls": self.other_calls,
            "found": self.board.found,
            "note": self.board.folding.note,
            "legend": [line for line in (self.board.legend, why_numbered(trace)) if line],
            "notice": missing if self.find and not self.board.found else "",
            "side": [clip(name, 30) for name in side_of(trace)],
            "combines": trace.combiner is not None,
            "reducerCount": trace.scenario.settings.reducers,
        }

    def _called_lines(self, step: Step) -> CalledLines:
        """The numbers of the job's lines that a step calls, and a sentence about them."""
        if step.role is None:
            return {"lines": [], "note": "The job's code. This step does not call it."}
        found = snippet(self.trace, step.role)
        if step.role == "partitioner" and len(self.reducers) == 1:
            return {"lines": [], "note": "With one reducer, no partitioner is called."}
        lines = sorted(
            number for one in with_hooks(self.trace, step.role) for number, _ in one.lines
        )
        lit = f"This step {'starts' if self.trace.streams else 'calls'} {found.title.lower()}."
        return {"lines": lines, "note": lit if lines else f"{found.title}. {found.note}"}

    def _map_lane(self, lane: range) -> MapLane:
        split = self.trace.splits[lane[0]]
        if len(lane) > 1:
            more = f"{len(lane):,} more"
            return {"split": f"{more} splits", "title": f"{more} maps", "file": f"{more} files"}
        title = f"Split {split.task}"
        if split.source:
            title += f" · round {split.source.round + 1}"
        elif len(self.trace.scenario.files) > 1:
            title += f" · {clip(split.file, 40)}"
        file = self.trace.part_file(Task("map", split.task))
        return {"split": title, "title": f"Map {split.task}", "file": file}

    def _reducer_lane(self, lane: range) -> ReducerLane:
        if len(lane) > 1:
            title = f"Reducers {lane[0]} to {lane[-1]}"
            return {"title": title, "file": f"{len(lane)} more files", "badge": f"{lane[0]}+"}
        p, file = lane[0], self.trace.part_file(Task("reduce", lane[0]))
        return {"title": f"Reducer {p}", "file": file, "badge": str(p), "partition": p}

    def _colour(self, lane: int) -> int | None:
        """The partition that colours a reducer lane's chips, unless several share the lane."""
        return self.reducers[lane][0] if len(self.reducers[lane]) == 1 else None

    def _split(self) -> Cells:
        cells: Cells = {}
        for m, lane in enumerate(self.maps):
            cell = Cell(Column.SPLIT, m)
            shown = shown_lines(self.trace, self.board.folding, lane, self.focus_line)
            chips = [self._line(*record) for record in shown]
            if rest := sum(len(self.trace.splits[n].lines) for n in lane) - len(shown):
                why = f"{plural(rest, 'more line')}. The Splits table lists them."
                chips.append(self.board.add_line(f"{cell.id}+", f"{rest:,} more", why, rest))
                self.other_lines[m] = chips[-1]
            cells[cell] = [{"chips": [chip]} for chip in chips]
        return cells

    def _line(self, n: int, record: int) -> str:
        split = self.trace.splits[n]
        offset, line = split.offsets[record], split.lines[record]
        if split.source:
            why = f"Round {split.source.round + 1} wrote this pair. Map {split.task} reads it."
            name, line = f"s{n}#{record}", rounded(line.replace("\t", ": ", 1))
        else:
            file = [file.name for file in self.trace.scenario.files].index(split.file)
            why = f"This line starts at byte {offset:,} of {split.file}. Map {split.task} reads it."
            name = f"s{file}@{offset}"
        self.lines[n, record] = self.board.add_line(name, line, why)
        return name

    def _map(self) -> Cells:
        trace, board, done = self.trace, self.board, self.trace.mapped
        shown = [(n, k) for n, k in sorted(self.lines) if n < len(done) and k < len(done[n])]
        cells: Cells = {}
        for m, lane in enumerate(self.maps):
            cell, tasks = Cell(Column.MAP, m), done[lane.start : lane.stop]
            rest = (self.other_lines[m],) if m in self.other_lines else ()
            for n, calls in zip(lane, tasks):
                board.set_sources(calls.outputs, rest)
                if calls.setup:
                    board.set_sources(calls.setup, ())
                if calls.cleanup:  # a cleanup may write anything that its task has read
                    lines = (self.lines[split, k] for split, k in shown if split == n)
                    board.set_sources(calls.cleanup, (*lines, *rest))
            for n, record in shown:
                if n in lane:
                    board.set_sources(done[n][record].outputs, (self.lines[n, record],))
            rows = [_outputs(tasks)]
            if board.folding.level is Level.PAIRS:
                rows = [pairs for calls in tasks for pairs in _by_call(calls) if pairs]
            cells[cell] = [{"chips": board.move(cell, pairs, None)} for pairs in rows]
        self._add_map_calls(shown[: self.most_calls])
        self.counters[:2] = sum(map(len, done)), mapped_pairs(trace)
        return cells

    def _add_map_calls(self, shown: list[RecordIndex]) -> None:
        read = 0
        for n, calls in enumerate(self.trace.mapped):
            who, first = f"Map {self.trace.splits[n].task}", CallId(self.trace.index, "map", n)
            self.counters[:2] = read, calls.outputs.start + len(calls.setup or ())
            self._add_hook(who, first, "setup", calls.setup)
            for record in (record for split, record in shown if split == n):
                written = calls[record].outputs
                self.counters[:2] = read + record + 1, written.stop
                text = map_call(self.trace, n, record)
                self._add_call(first._replace(call=record), text, [self.lines[n, record]], written)
            read += len(calls)
            self.counters[:2] = read, calls.outputs.stop
            self._add_hook(who, first, "cleanup", calls.cleanup)

    def _add_hook(self, who: str, first: CallId, hook: Hook, written: range | None) -> None:
        if written is not None and len(self.calls) < self.most_calls + 2 * MOST_LANES:
            text = hook_call(self.trace, who, ROLES[first.step], hook, written)
            self._add_call(first._replace(call=hook), text, [], written)

    def _add_call(
        self, call: CallId, text: CallText, inputs: list[str], written: Sequence[int]
    ) -> None:
        outputs, counters = self.board.holding(written), list(self.counters)
        self.calls.append(
            {
                **text,
                "id": str(call),
                "printed": self.printed.get(call, []),
                "inputs": inputs,
                "outputs": outputs,
                "counters": counters,
            }
        )

    def _partition(self) -> Cells:
        trace = self.trace
        if len(trace.spills) == len(trace.splits):
            return self._partition_cells(trace.spills, before_sort=True)
        tasks = []  # the job failed before every task had spilled
        for calls, partitions in zip(trace.mapped, trace.partitions):
            by_partition: dict[int, list[int]] = {}
            for pair, partition in zip(calls.outputs, partitions):
                by_partition.setdefault(partition, []).append(pair)
            tasks.append([Segment(p, 0, pairs) for p, pairs in by_partition.items()])
        return self._partition_cells(tasks, before_sort=True)

    def _combine(self, tasks: list[list[Segment]], tag: str, merged_only: bool) -> Cells:
        shown: list[tuple[CallId, Call, list[str]]] = []
        step = "combine-again" if merged_only else "combine"
        for n, segments in enumerate(tasks):
            for index, segment in enumerate(segments):
                if segment.calls is not None and (segment.spill is None or not merged_only):
                    followed = self.board.follow(segment.calls).items()
                    for k, chips in islice(followed, self.most_calls - len(shown)):
                        name = CallId(self.trace.index, step, n, index, k)
                        shown.append((name, segment.calls[k], chips))
        cells = self._partition_cells(tasks, tag)
        for name, call, inputs in shown:
            who = f"Map {self.trace.splits[name.task].task}"
            self._add_call(
                name, group_call(self.trace, who, "combiner", call), inputs, call.outputs
            )
        return cells

    def _partition_cells(
        self, tasks: list[list[Segment]], tag: str = "", before_sort: bool = False
    ) -> Cells:
        """Fill the partition column. Each spill gets a bracket, where there are few enough."""
        cells: Cells = {}
        for m, lane in enumerate(self.maps):
            by_reducer: dict[int, list[Segment]] = {}
            for segment in chain.from_iterable(tasks[lane.start : lane.stop]):
                by_reducer.setdefault(min(segment.partition, MOST_LANES - 1), []).append(segment)
            last_spill = max((one.spill or 0 for one in chain(*by_reducer.values())), default=0)
            for r, segments in by_reducer.items():
                cell, colour = Cell(Column.PARTITION, m, r), self._colour(r)
                by_spill = 0 < last_spill < _MOST_BRACKETS and len(lane) == 1 and colour is not None
                cells[cell] = []
                for part in [[one] for one in segments] if by_spill else [segments]:
                    pairs = _pairs_of(part)
                    spill = part[0].spill if by_spill else ""
                    if before_sort:
                        # A large run is not sorted back. Its chips go by their first pairs.
                        is_large = self.board.folding.level is Level.KEYS
                        pairs = pairs if is_large else sorted(pairs)
                        self.board.separate(pairs)
                    chips = self.board.move(cell, pairs, colour, f"{tag}{spill}", before_sort)
                    row = ChipRow(chips=chips)
                    if by_spill and not before_sort:
                        row["label"], row["bracket"] = f"spill {spill}", True
                    cells[cell].append(row)
        return cells

    def _shuffle(self) -> Cells:
        trace = self.trace
        cells: Cells = {}
        for r, reducers in enumerate(self.reducers):
            cell, target = Cell(Column.REDUCE, r), self._reducer_lane(reducers)["title"]
            cells[cell] = []
            for m, maps in enumerate(self.maps):
                segments = chain.from_iterable(trace.segments[maps.start : maps.stop])
                pairs = _pairs_of([one for one in segments if one.partition in reducers])
                if not pairs:
                    continue
                size = sum(trace.segment_bytes[n][p] for n in maps for p in reducers)
                source = self._map_lane(maps)["title"]
                why = f"{source} to {target}: {plural(len(pairs), 'pair')} in {size:,} bytes."
                sent = self.board.holding(pairs)
                self.bands.append(Band(map=m, reducer=r, pairs=len(pairs), chips=sent, why=why))
                chips = self.board.move(cell, pairs, self._colour(r), f"f{m}")
                cells[cell].append({"chips": chips, "label": source.lower()})
        self.counters[2] = pairs_in(trace.segments)
        return cells

    def _merge(self) -> Cells:
        cells: Cells = {}
        for r, lane in enumerate(self.reducers):
            if pairs := joined(self.trace.reduce_inputs[lane.start : lane.stop]):
                cell = Cell(Column.REDUCE, r)
                cells[cell] = [{"chips": self.board.move(cell, pairs, self._colour(r))}]
        return cells

    def _group(self) -> Cells:
        board = self.board
        cells: Cells = {}
        for r, lane in enumerate(self.reducers):
            tasks = self.trace.reduced[lane.start : lane.stop]
            ungrouped = dict.fromkeys(board.holding(joined(calls.inputs for calls in tasks)))
            rows: list[ChipRow] = []
            for calls in tasks:
                # A failed reducer made fewer calls than it has groups.
                groups = Calls(calls.inputs, calls.input_ends, range(0), calls.input_ends)
                for n in board.shown_calls(groups):
                    held = board.holding(groups[n].inputs)
                    chips = [c for c in held if c in ungrouped and board.chips[c]["kind"] != "rest"]
                    if chips:
                        rows.append({"chips": chips, "bracket": True})
                    for chip in chips:
                        del ungrouped[chip]
            if ungrouped:
                rows.append({"chips": list(ungrouped)})
            if tasks:
                cells[Cell(Column.REDUCE, r)] = rows
        self.counters[3] = sum(len(calls.input_ends) for calls in self.trace.reduced)
        return cells

    def _reduce(self) -> Cells:
        cells: Cells = {}
        written = 0
        for r, lane in enumerate(self.reducers):
            tasks = self.trace.reduced[lane.start : lane.stop]
            followed = [self.board.follow(calls, are_results=True) for calls in tasks]
            cells |= self._part_file(r, tasks, self._colour(r))
            for p, calls, inputs in zip(lane, tasks, followed):
                who, first = f"Reducer {p}", CallId(self.trace.index, "reduce", p)
                self.counters[4] = written + len(calls.setup or ())
                self._add_hook(who, first, "setup", calls.setup)
                room = max(0, self.most_calls - len(self.calls))
                for n in islice(inputs, room, None):
                    chips = self.board.holding(calls[n].outputs)
                    self.other_calls |= dict.fromkeys(chips, str(first._replace(call=n)))
                for n in islice(inputs, room):
                    self.counters[4], call = written + calls.output_ends[n], calls[n]
                    text = group_call(self.trace, who, "reducer", call)
                    self._add_call(first._replace(call=n), text, inputs[n], call.outputs)
                self.counters[4] = written = written + len(calls.outputs)
                self._add_hook(who, first, "cleanup", calls.cleanup)
        self.counters[4] = written
        return cells

    def _output(self) -> Cells:
        cells: Cells = {}
        if not self.reducers:  # the map tasks write the part files
            self.counters[4] = mapped_pairs(self.trace)
            for m, lane in enumerate(self.maps):
                cells |= self._part_file(m, self.trace.mapped[lane.start : lane.stop], None)
        return cells

    def _part_file(self, lane: int, tasks: list[Calls], colour: int | None) -> Cells:
        cell = Cell(Column.OUTPUT, lane)
        chips = self.board.move(cell, _outputs(tasks), colour)
        return {cell: [{"chips": [chip]} for chip in chips]}


def _outputs(tasks: list[Calls]) -> range:
    """The pairs that successive tasks wrote. They have successive numbers."""
    return range(tasks[0].outputs.start, tasks[-1].outputs.stop) if tasks else range(0)


def _pairs_of(segments: list[Segment]) -> Sequence[int]:
    """The segments' pairs. One segment's are not copied, so the board need not count them again."""
    return segments[0].pairs if len(segments) == 1 else joined(one.pairs for one in segments)


def _by_call(calls: Calls) -> list[range]:
    """What each call wrote, hooks included."""
    return [calls.setup or range(0), *(call.outputs for call in calls), calls.cleanup or range(0)]
