"""The facts that a lesson can read about a map task that ran twice, and wrote other pairs."""

from collections.abc import Callable, Iterable

from mrviz.analysis.reruns import Reruns, answer_on_the_cluster, reruns
from mrviz.cluster.timeline import Timeline
from mrviz.model.trace import Trace

Fact = Callable[[Trace, Timeline], list[str]]


def _if_attempts_differ(read: Callable[[Reruns], Iterable[str]]) -> Fact:
    return lambda trace, timeline: list(read(found)) if (found := reruns(trace, timeline)) else []


OF_RERUNS: dict[str, Fact] = {
    "varied": _if_attempts_differ(lambda found: (f"map {task}" for task in found.varied)),
    "lost-lines": _if_attempts_differ(lambda found: found.records()[0]),
    "doubled-lines": _if_attempts_differ(lambda found: found.records()[1]),
    "cluster-output": answer_on_the_cluster,
}
