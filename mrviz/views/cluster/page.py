"""The chart and the tables that are shown beside a cluster's timeline."""

from mrviz.cluster.simulate import simulate
from mrviz.cluster.timeline import Timeline
from mrviz.cluster.workload import workloads
from mrviz.model.cluster import Cluster
from mrviz.model.limits import MAX_MACHINES
from mrviz.model.trace import Trace
from mrviz.views.charts import ScalingChart
from mrviz.views.cluster.facts import LEFT_OUT, as_data, timeline_of
from mrviz.views.stage_pages import StagePage, table_page
from mrviz.views.table import Table, section

_SIZES = (1, 2, 3, 4, 6, 8, 12, 16, MAX_MACHINES)
_COLUMNS = ["task", "machine", "start", "end", "outcome", "finished", "speculative", "locality"]


def attempts(timeline: Timeline) -> Table:
    columns = [*(["round"] if len(timeline.starts) > 1 else []), *_COLUMNS]
    rows = [[one.get(name) for name in columns] for one in as_data(timeline)["attempts"]]
    note = "An attempt is one try at a task. The times are in seconds."
    return Table("attempts", "Every attempt", note, columns, [section(rows, tuple)])


def finish_times(trace: Trace, cluster: Cluster) -> dict[int, float]:
    """The job's finish time for several numbers of machines, none of them dead or slow."""
    work, undisturbed = workloads(trace), cluster.undisturbed()
    sizes = sorted({*(n for n in _SIZES if n <= max(8, 4 * cluster.machines)), cluster.machines})
    return {size: simulate(work, undisturbed.resized(size)).seconds for size in sizes}


def scaling_chart(trace: Trace, cluster: Cluster) -> ScalingChart:
    times = finish_times(trace, cluster)
    perfect = {size: times[1] / size for size in times}
    lines = {"This job": times, "Perfect scaling": perfect}
    title = "Finish time as machines are added"
    note = "With no dead or slow machines. In perfect scaling, twice as many take half the time."
    return ScalingChart(title, note, "Machines", "Seconds", lines, cluster.machines)


def cluster_page(trace: Trace, cluster: Cluster, pages: tuple[tuple[str, int], ...]) -> StagePage:
    """The tables of the attempts and of the cluster's counters. `pages` is as in stage_page."""
    timeline = timeline_of(trace, cluster)
    rows = list(timeline.counters.items())
    note = "Hadoop counts a map that is tried again in OTHER_LOCAL_MAPS, wherever its block is."
    counters = Table("job-counters", "Counters", note, ["counter", "count"], [section(rows, tuple)])
    tables = [
        table_page(one, "", dict(pages).get(one.name, 1)) for one in (attempts(timeline), counters)
    ]
    return StagePage(LEFT_OUT, tables, [])
