"""Turns a timeline into the data that the player draws."""

from collections.abc import Iterator
from itertools import groupby

from mrviz.cluster.heartbeats import heartbeats
from mrviz.cluster.timeline import Attempt, Timeline
from mrviz.model.cluster import Cluster
from mrviz.model.trace import Trace, rounds_of
from mrviz.views.cluster.block_labels import block_labels
from mrviz.views.cluster.drawing_types import Bar, Drawing, Fate, Machine, Result
from mrviz.views.cluster.events import moments
from mrviz.views.cluster.facts import SIMULATED, seconds, timeline_of
from mrviz.views.cluster.tables import tables
from mrviz.views.failures import task_name
from mrviz.views.figure.folding import MOST_LANES
from mrviz.views.words import clip, plural

_MOST_BARS = 300  # past this, a row of ordinary maps in one slot is drawn as one bar
_READS = {"local": "on its own machine", "rack": "in its rack", "remote": "in another rack"}


def drawing(trace: Trace, cluster: Cluster, stop: float | None = None) -> Drawing | None:
    """The run's timeline on a cluster. With `stop`, nothing after that time is included."""
    if trace.failure:
        return None
    timeline = timeline_of(trace, cluster)
    undisturbed = (
        timeline if cluster == cluster.undisturbed() else timeline_of(trace, cluster.undisturbed())
    )
    names = [clip(one.round.name, 24) for one in trace.rounds if one.round]
    end = timeline.seconds if stop is None else min(stop, timeline.seconds)
    is_folded = len(timeline.attempts) > _MOST_BARS
    shown = [one for one in timeline.attempts if stop is None or one.start < end]
    captions = [one for one in moments(timeline, names) if stop is None or one[0] < end]
    if stop is not None:
        captions.append(
            (end, f"The timeline stops here, at {seconds(end)}, until you have answered.")
        )
    lanes, down = _lanes_in_the_figure(trace), timeline.outage
    return {
        "machines": list(_machines(timeline, end if stop is not None else None)),
        "slots": cluster.slots,
        "racks": cluster.racks,
        "rounds": [(at, name) for at, name in zip(timeline.starts, names) if at <= end],
        "outage": (down.start, min(down.end, end)) if down and down.start < end else None,
        "bars": [_bar(timeline, row, lanes, stop) for row in _rows(shown, is_folded)],
        "moments": captions,
        "end": end,
        "span": max(timeline.seconds, undisturbed.seconds, 1) if stop is None else max(3 * end, 30),
        "result": None if stop is not None else _result(timeline),
        "calm": None if stop is not None or undisturbed is timeline else _result(undisturbed),
        "note": ("A row of ordinary maps is drawn as one bar. " if is_folded else "") + SIMULATED,
        "tables": tables(trace, timeline, stop),
    }


def _result(timeline: Timeline) -> Result:
    return {
        "seconds": timeline.seconds,
        "wasted": timeline.wasted,
        "failed": bool(timeline.failure),
    }


def _machines(timeline: Timeline, stop: float | None) -> Iterator[Machine]:
    cluster = timeline.cluster
    labels = block_labels(timeline, stop)
    for machine, (name, beats) in enumerate(zip(cluster.names, heartbeats(cluster))):
        dies = dict(cluster.kill).get(name)
        is_mistaken = beats.is_mistaken and (stop is None or beats.given_up < stop)
        yield {
            "name": name,
            "rack": cluster.rack_of(machine) + 1,
            "slow": dict(cluster.slow).get(name, 1),
            "dies": None if stop is not None and dies is not None and dies > stop else dies,
            "gap": beats.gap,
            "mistaken": beats.given_up if is_mistaken else None,
            "blocks": labels[machine],
        }


def _rows(attempts: list[Attempt], is_folded: bool) -> Iterator[list[Attempt]]:
    """Group the attempts into bars. A folded bar holds successive maps that look alike."""
    row: list[Attempt] = []
    for _, in_slot in groupby(sorted(attempts, key=_slot), _slot):
        for one in in_slot:
            if row and not (is_folded and _looks_alike(row[-1], one)):
                yield row
                row = []
            row.append(one)
    if row:
        yield row


def _slot(attempt: Attempt) -> tuple[int, int]:
    return attempt.machine, attempt.slot


def _looks_alike(one: Attempt, other: Attempt) -> bool:
    looks = {(_slot(a), a.round, a.locality, a.cause, a.speculative) for a in (one, other)}
    ends_alike = one.cause is None or (one.finished and one.decided == other.decided)
    return len(looks) == 1 and one.locality is not None and one.end == other.start and ends_alike


def _lanes_in_the_figure(trace: Trace) -> list[dict[int, int]]:
    """For each round, the figure's lane for each map task."""
    return [
        {split.task: min(n, MOST_LANES - 1) for n, split in enumerate(one.splits)}
        for one in rounds_of(trace)
    ]


def _bar(
    timeline: Timeline, row: list[Attempt], lanes: list[dict[int, int]], stop: float | None
) -> Bar:
    first, last = row[0], row[-1]
    task, is_map = first.task, first.task.kind == "map"

    def known(time: float | None) -> float | None:
        return time if time is not None and (stop is None or time < stop) else None

    is_settled = known(last.decided) is not None
    title = plural(len(row), "map") if len(row) > 1 else task_name(task).capitalize()
    about = f"{title} on {timeline.cluster.names[first.machine]}, from {seconds(first.start)}"
    about += f" to {seconds(last.end)}." if known(last.end) is not None else "."
    if read := None if first.cause == "no-replica" else first.locality:
        about += f" It reads a block {_READS[read]}."
    if first.speculative:
        about += " It is a speculative copy."
    fate: Fate = "lost" if last.finished and last.cause else last.outcome
    return {
        "machine": first.machine,
        "slot": first.slot,
        "start": first.start,
        "end": last.end if stop is None else min(last.end, stop),
        "title": title,
        "short": f"{len(row)}" if len(row) > 1 else f"{task.kind[0].upper()}{task.number}",
        "about": about + _FATES[fate] if is_settled else about,
        "read": read,
        "copy": first.speculative,
        "fate": fate if is_settled else "succeeded",
        "decided": known(last.decided) if last.cause else None,
        "partition": None if is_map else task.number,
        "merging": known(first.merging),
        "reducing": known(first.reducing),
        "round": first.round,
        "cell": f"m{lanes[first.round][task.number]}"
        if is_map
        else f"r{min(task.number, MOST_LANES - 1)}",
    }


_FATES: dict[Fate, str] = {
    "succeeded": "",
    "killed": " It is killed, which does not count against the task.",
    "failed": " It fails. A task may fail only four times.",
    "lost": " It finishes, but its output is lost with its machine, or with the master.",
}
