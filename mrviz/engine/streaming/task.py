"""One start of a script: what it is fed, and how its lines become pairs."""

import re
from bisect import bisect_left
from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial

from mrviz.engine.job import LoadedJob
from mrviz.engine.split import line_count
from mrviz.engine.streaming import properties, python
from mrviz.engine.streaming.environment import variables_of
from mrviz.engine.streaming.options import options_of
from mrviz.engine.streaming.pipe import Feed, Ran, cut, lines_in
from mrviz.engine.writables import as_bytes
from mrviz.model.call_id import CallId
from mrviz.model.failure import Failure, JobFailed, Task
from mrviz.model.trace import Split, Trace

_BUFFER, _PIPE = 128 * 1024, 64 * 1024  # bytes: Hadoop's own buffer, and Linux's pipe
_NOT_UTF8 = re.compile("[\udc80-\udcff]")  # such bytes, as `lines_in` keeps them


def map_feed(trace: Trace, split: Split) -> Feed:
    task = Task("map", split.task)
    return Feed(task, as_input(split.lines), variables_of(trace, task, split))


def pairs_feed(trace: Trace, task: Task, pairs: Sequence[int]) -> Feed:
    return Feed(task, as_input(lines_of(trace, pairs)), variables_of(trace, task))


def lines_of(trace: Trace, pairs: Sequence[int]) -> list[str]:
    """The lines that a reducer or a combiner reads for these pairs."""
    separator = options_of(trace).get(properties.REDUCE_INPUT_SEPARATOR, "\t")
    keys = map(str, trace.pairs.keys_of(pairs))  # with no mapper, they are offsets
    return list(map(separator.join, zip(keys, trace.pairs.values_of(pairs))))


def as_input(lines: Sequence[str]) -> bytes:
    return as_bytes("\n".join([*lines, ""]))


class Script:
    """A combiner's lines are cut as a reducer's are, and not as the mapper's."""

    def __init__(
        self,
        job: LoadedJob,
        part: str,
        separator: str = properties.REDUCE_SEPARATOR,
        key_fields: str = properties.REDUCE_KEY_FIELDS,
    ) -> None:
        self.job, self.trace, self.part = job, job.trace, part
        self.options = options = options_of(job.trace)
        self.cut_at = options.get(separator, "\t"), int(options.get(key_fields, "1"))
        self.stop = len(job.trace.pairs) + job.limits.pairs

    def run(self, feeds: Sequence[Feed]) -> Generator[tuple[Feed, Ran], None, None]:
        pipe = self.job.pipe or partial(python.pipe, self.job)
        with closing(pipe(self.part, feeds)) as results:
            yield from zip(feeds, results)

    def take(
        self, feed: Feed, ran: Ran, first: CallId, ends: Sequence[int], is_heard: bool = True
    ) -> range:
        """Add what the script printed to the trace, as pairs.

        `first` is its first call, and `ends` says where each call's lines stop.
        """
        trace, failure = self.trace, ran.failure or self.failure_of(feed, ran)
        said = ran.log.first_messages()
        if failure and (quoted := failure.facts.get("said")):  # it is not shown twice
            said = said.rstrip().removesuffix(quoted).rstrip()
            said += "\n" if said else ""
        self._add_messages(said.encode(), ran, first, ends)
        if failure:
            idle = {} if feed.data or failure.kind == "cannot-start" else {"idle": "yes"}
            raise JobFailed(replace(failure, task=feed.task, facts={**failure.facts, **idle}))
        if not is_heard:
            return trace.pairs.add([], [])
        if len(trace.pairs) + line_count(ran.printed) > self.stop:
            raise JobFailed(replace(too_many_lines(self.job), task=feed.task))
        lines = lines_in(ran.printed)
        if not ran.printed.isascii() and any(map(_NOT_UTF8.search, lines)):
            self.job.has_raw_bytes = True
        trace.job_counters.update(ran.log.counters)
        return trace.pairs.add(*cut(lines, *self.cut_at))

    def _add_messages(self, said: bytes, ran: Ran, first: CallId, ends: Sequence[int]) -> None:
        """Add the script's stderr to the trace. Each part goes to the call that it was reading."""
        start = 0
        for asked, stop in ran.logged_by_then.items() if ends else ():
            call = first._replace(call=min(bisect_left(ends, asked), len(ends) - 1))
            self.trace.add_print(said[start:stop].decode(errors="replace"), call)
            start = stop
        self.trace.add_print(said[start:].decode(errors="replace"))

    def failure_of(self, feed: Feed, ran: Ran) -> Failure | None:
        """The failure for a script that raised no error, but ended in a way that fails its task."""
        last = ran.log.last_messages()
        if ran.status and self.options.get(properties.EXIT_FAILS) != "false":
            facts = {"part": self.part, "status": str(ran.status), "said": last}
            return Failure("exit-status", facts)
        # Hadoop sends whole buffers, and learns nothing of those that the pipe can hold.
        if ran.unread - len(feed.data) % _BUFFER > _PIPE:
            return Failure("unread-input", {"part": self.part, "said": last})
        return None


def mapper_script(job: LoadedJob) -> Script:
    return Script(job, "mapper", properties.MAP_SEPARATOR, properties.MAP_KEY_FIELDS)


def too_many_lines(job: LoadedJob) -> Failure:
    return Failure("too-many-lines", {"most": f"{job.limits.pairs:,}"})
