"""How long each machine has been silent, and whether the master counts it as alive."""

from collections.abc import Iterator

from mrviz.cluster.heartbeats import Heartbeats, heartbeats
from mrviz.cluster.timeline import Timeline
from mrviz.model.trace import Trace
from mrviz.views.cluster.tables.timed import AT_FIRST, Change, Contents, Note, Stopwatch, Tone

_COLUMNS = ("Machine", "Silent for", "Counted as")


def contents(trace: Trace, timeline: Timeline, round: int) -> Contents:
    cluster = timeline.cluster
    usual = f"Each dot is a heartbeat. The master waits {cluster.timeout} s for the next one."
    notes = [Note(AT_FIRST, usual)]
    if down := timeline.outage:
        notes += [Note(down.start, "There is no master to listen.", "bad"), Note(down.end, usual)]
    return Contents(_COLUMNS, map(_row, cluster.names, heartbeats(cluster)), notes)


def _row(name: str, beats: Heartbeats) -> Iterator[Change]:
    for time in (AT_FIRST, beats.stop, beats.given_up):
        is_alive = time < beats.stop
        silence: Stopwatch = (
            {"since": 0, "every": beats.gap} if is_alive else {"since": beats.stop, "every": 0}
        )
        tone: Tone = "" if is_alive else "busy"
        if time < beats.given_up:
            yield Change(time, [name, silence, "alive"], tone)
        else:
            yield Change(time, [name, silence, "dead, wrongly" if is_alive else "dead"], "bad")
