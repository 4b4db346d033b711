"""Turns the recording of one call into what "Line by line" shows. player/lines.js draws it."""

import re
from collections.abc import Iterator, Sequence
from typing import TypedDict

from mrviz.analysis.calls import (
    batch_of,
    batches,
    failed_call,
    in_order,
    part_called,
    read_and_written,
)
from mrviz.analysis.line_by_line import record_call
from mrviz.model.call_id import CallId
from mrviz.model.recording import MOST_STEPS, MOST_VALUES, Recording, Variable
from mrviz.model.trace import Calls, Trace, rounds_of
from mrviz.views.failures import cause
from mrviz.views.figure.outline import Outline
from mrviz.views.figure.scene import SceneBuilder
from mrviz.views.finding_calls import call_title
from mrviz.views.steps import STEPS
from mrviz.views.words import clip, listed, plural, show_pair

_CHANCE = re.compile(r"\b(import|from) .*\b(random|secrets|uuid|time)\b|\.(now|today)\(")
_NO_CODE = "The job has no code of its own for this call, so each pair is written as it is."
_DIFFERS = (
    "To record a call, mrviz runs its task again. This time the task did something else, so its "
    "steps would not be those of this run. A job does that if it uses chance or the clock."
)
_TOO_SLOW = "To record a call, mrviz runs its task again. That took too long or too much memory."
_MAY_DIFFER = (
    "This job uses chance or the clock. The call was run again and wrote the same pairs, but its "
    "variables may have held other values the first time."
)


class ShownStep(TypedDict):
    lines: tuple[int, int]
    caption: str
    function: str
    variables: list[Variable]
    read: int
    written: int
    printed: list[str]


class MadeCall(TypedDict):
    inputs: list[str]
    outputs: list[str]


class ShownCall(TypedDict, total=False):
    """player/lines.js says what each field means. With only an id, there is no such call."""

    id: str
    title: str
    place: str
    previous: str
    next: str
    note: str
    limit: int
    steps: list[ShownStep]
    failsAt: int | None
    code: list[int]
    isScript: bool
    values: list[str]
    valueCount: int
    writes: list[str]
    made: list[MadeCall]
    inputChips: list[list[str]]
    outputChips: list[list[str]]


def line_by_line(whole: Trace, call: CallId, find: str = "") -> ShownCall:
    """Record a call, and describe its steps. `find` is as for the scene that they are shown in."""
    rounds = rounds_of(whole)
    trace = rounds[min(call.round, len(rounds) - 1)]
    if (calls := batch_of(trace, call)) is None:
        return {"id": str(call)}
    shown: ShownCall = {"id": str(call), "title": call_title(trace, call, calls), "steps": []}
    shown |= _among_the_others(trace, call)
    if part_called(trace, call) not in trace.defined and isinstance(call.call, int):
        return shown | {"note": _NO_CODE}
    recording = record_call(trace, call, calls)
    if recording is None or recording.ending == "differs":
        is_slow = recording is None or (trace.failure and trace.failure.kind == "time")
        return shown | {"note": _TOO_SLOW if is_slow else _DIFFERS}
    if not recording.steps:
        return shown | {"note": _NO_CODE}
    return shown | _Steps(trace, call, calls, recording).shown(find)


def is_hidden(whole: Trace, call: CallId, stop: str | None, stop_round: int | None) -> bool:
    """Whether a call comes after the step at which a question stops the figure."""
    if stop is None:
        return False
    last, order = len(rounds_of(whole)) - 1, list(STEPS)
    limit = min(last, last if stop_round is None else stop_round), order.index(stop)
    return (call.round, order.index(call.step)) > limit


def _among_the_others(trace: Trace, call: CallId) -> ShownCall:
    """The call's place among all those of its step, and its neighbours there."""
    runs = [(first, some) for first, some in in_order(trace, call.step) if some]
    own, before = call._replace(call=0), 0
    for first, some in runs:
        if first == own and call.call in some:
            index = before + (call.call if isinstance(call.call, int) else 0)
            break
        before += len(some)
    else:
        return {"place": "", "previous": "", "next": ""}

    def at(wanted: int) -> str:
        for first, some in runs:
            if 0 <= wanted < len(some):
                return str(first._replace(call=some[wanted]))
            wanted -= len(some)
        return ""

    # A script is not called. It only reads on, to the next record or group.
    unit = ("Record" if call.step == "map" else "Group") if trace.streams else "Call"
    place = f"{unit} {index + 1:,} of {sum(len(some) for _, some in runs):,}"
    return {"place": place, "previous": at(index - 1), "next": at(index + 1)}


class _Steps:
    def __init__(self, trace: Trace, call: CallId, calls: Calls, recording: Recording) -> None:
        self.trace, self.call, self.calls, self.recording = trace, call, calls, recording
        self.steps = recording.steps
        self.read: Sequence[int] = read_and_written(calls, call).inputs
        if trace.streams:  # it is recorded to its end
            self.read = calls.inputs[len(calls.inputs) - recording.value_count :]
        self.written = calls.outputs[recording.written_before :][: len(recording.writes)]
        in_the_figure = [show_pair(trace, pair) for pair in self.written]
        self.writes = in_the_figure + list(map(clip, recording.writes[len(in_the_figure) :]))
        self.values = [clip(text, 60) for text in recording.values]
        self.outline = Outline(trace.scenario.job.source)
        self.fails_at = self._failing_step()

    def shown(self, find: str) -> ShownCall:
        source = self.trace.scenario.job.source
        notes = [_MAY_DIFFER] if _CHANCE.search(source) else []
        if self.recording.ending != "whole":
            rest = ", and the line that failed" if self.recording.ending != "cut" else ""
            notes.append(f"Only the first {MOST_STEPS:,} steps are recorded{rest}.")
        return {
            "note": " ".join(notes),
            "limit": MOST_STEPS,
            "steps": [self._step(n) for n in range(len(self.steps))],
            "failsAt": self.fails_at,
            "code": self.outline.lines_around(step.line for step in self.steps),
            "isScript": self.trace.streams,
            "values": self.values,
            "valueCount": self.recording.value_count,
            "writes": self.writes,
            **self._chips(find),
        }

    def _failing_step(self) -> int | None:
        failure, failed = self.trace.failure, failed_call(self.trace)
        if not (failure and failed):
            return None
        if self.trace.streams:
            failed = failed._replace(call=self.call.call)
        if failed != self.call:
            return None
        numbered = list(enumerate(self.steps))
        if failure.written is not None:
            count = failure.written - self.calls.outputs.start - self.recording.written_before
            return next((n for n, step in numbered if step.written > count), None)
        line = failure.line if failure.kind != "returned" else None
        on_it = (n for n, step in reversed(numbered) if step.line <= (line or 0) <= step.last_line)
        return next(on_it, len(self.steps) - 1)

    def _step(self, n: int) -> ShownStep:
        step = self.steps[n]
        return {
            "lines": (step.line, step.last_line),
            "caption": " ".join(self._sentences(n)),
            "function": clip(step.function, 40),
            "variables": [
                Variable(clip(name, 40), clip(text, 200), is_changed, clip(was, 60))
                for name, text, is_changed, was in step.variables
            ],
            "read": step.read,
            "written": step.written,
            "printed": [clip(line, 200) for line in step.printed.splitlines()],
        }

    def _sentences(self, n: int) -> Iterator[str]:
        """Say what a step did."""
        step, is_last = self.steps[n], n == len(self.steps) - 1
        if n == self.fails_at and self.trace.failure:
            why = clip(cause(self.trace.failure), 400).removesuffix(".")
            later = ", after more steps than are recorded" if self.recording.ending == "cut" else ""
            line = (self.trace.failure.line if later else None) or step.line
            yield f"The job fails at line {line}{later}. {why}."
            return
        if step.kind == "start":
            yield f"The function {clip(step.function, 40)} starts."
        elif step.kind == "return":
            yield f"Back in line {step.line}."
        elif not is_last and self.steps[n + 1].kind == "start":
            yield f"Line {step.line} calls {clip(self.steps[n + 1].function, 40)}."
        else:
            yield f"Line {step.line} has run."
        if step.kind != "start" and (way := self._way_taken(n)):
            yield way
        read, written = (self.steps[n - 1].read, self.steps[n - 1].written) if n else (0, 0)
        if step.read > read:
            noun = "line" if self.trace.streams else "value"
            one = self.values[read : step.read] if step.read == read + 1 else []
            yield f"It read {f'the {noun} {one[0]}' if one else plural(step.read - read, noun)}."
        for one_variable in [one for one in step.variables if one.is_changed][:2]:
            yield f"{clip(one_variable.name, 40)} is now {clip(one_variable.text, 40)}."
        if step.written > written:
            pairs = [f"“{clip(text, 40)}”" for text in self.writes[written : step.written]]
            count = step.written - written
            yield f"It wrote {listed(pairs) if len(pairs) == count < 3 else plural(count, 'pair')}."
        if step.printed.strip():
            yield f"It printed “{clip(step.printed.strip(), 70)}”"
        if is_last and self.recording.ending == "whole":
            yield f"That is the end of the {'script' if self.trace.streams else 'call'}."

    def _way_taken(self, n: int) -> str:
        """Say which way an if or a loop went, where the next step shows that."""
        step, following = self.steps[n], self.steps[n + 1 : n + 2]
        if not (block := self.outline.blocks.get(step.line)):
            return ""
        if self.recording.ending != "whole" and n >= MOST_STEPS - 1:
            return ""  # the next step was not recorded
        goes_in = False
        for after in following:
            if after.kind != "return":  # or else the function has ended
                is_elsewhere = after.kind == "start" or after.function != step.function
                if is_elsewhere or after.line in self.outline.handlers:
                    return ""
                goes_in = after.line in block.body
        if block.is_a_for:
            return "" if goes_in else "The loop has nothing more to take, so it ends."
        return f"Its condition is {'true' if goes_in else 'false'}."

    def _chips(self, find: str) -> ShownCall:
        """The chips that stand for what the call reads and writes, and for all that came before."""
        trace, call = self.trace, self.call
        builder = SceneBuilder(trace, find, call)
        scene_calls = builder.up_to(call.step)["steps"][-1]["calls"]
        holding, read = builder.board.holding, self.read[:MOST_VALUES]
        if call.step == "map":
            lines = (builder.lines.get((call.task, record)) for record in read)
            inputs = [[line] if line else [] for line in lines]
        else:
            inputs = [holding([pair]) for pair in read]
        made: list[MadeCall]
        if call.step.startswith("combine"):
            earlier = (one for one in scene_calls if _comes_before(one["id"], call))
            made = [{"inputs": one["inputs"], "outputs": one["outputs"]} for one in earlier]
        else:
            start = next(iter(batches(trace, call.step).values())).outputs.start
            before = self.calls.outputs[: self.recording.written_before].stop
            made = [{"inputs": [], "outputs": holding(range(start, before))}]
        outputs = [holding([pair]) for pair in self.written]
        return {"made": made, "inputChips": inputs, "outputChips": outputs}


def _comes_before(name: str, call: CallId) -> bool:
    """Whether the named call of a combiner was made before this one, which may be a hook."""
    other = CallId.parse(name)
    index = {"setup": -1, "cleanup": 2**31}.get(str(call.call), call.call)
    return other is not None and other[2:] < (call.task, call.segment, index)
